package dev.bytelift.tests.language

import dev.bytelift.Parallel
import dev.bytelift.tests.language.support.Edges
import dev.bytelift.tests.language.support.Probe
import dev.bytelift.tests.language.support.Twins
import kotlin.math.abs
import kotlin.math.sqrt
import org.junit.jupiter.api.Assertions.assertArrayEquals
import org.junit.jupiter.api.Test

private data class Complex(val re: Float, val im: Float = 0f) {
    operator fun plus(other: Complex) = Complex(re + other.re, im + other.im)

    operator fun times(other: Complex) = Complex(re * other.re - im * other.im, 2 * re * other.im)
}

private sealed interface Step {
    class Add(val amount: Int) : Step

    object Negate : Step
}

private enum class Parity { EVEN, ODD }

private tailrec fun gcd(a: Int, b: Int): Int = if (b == 0) a else gcd(b, a % b)

private fun twice(x: Int, action: (Int) -> Int) = action(action(x))

/** Kotlin's compiler lays out loops and null checks in its own way, and calls into its own library. */
class KotlinTest {
    @Test
    fun rangesWhenAndInlineFunctions() {
        Twins.agree(40) {
            object : Probe() {
                val data = Edges.sample(40)

                override fun item(i: Int) {
                    var sum = 0L
                    for (k in 0 until i) sum += data[k]
                    for (k in i downTo 1 step 3) sum = sum * 3 xor k.toLong()
                    rows@ for (row in 1..4) {
                        for (column in data.indices) {
                            if (data[column] % 7 == row) continue@rows
                            sum++
                        }
                    }
                    out(sum)
                    out(when (i) { 0, 1 -> 5; in 2..9 -> i shl 2; else -> gcd(i, 12) })
                    out(data.count { it > i * 20 } + data.sumOf { it % (i + 1) })
                    out(sqrt(abs(i - 20f)) + i.coerceIn(3, 30) + (i.toUInt() - 5u).div(3u).toInt())
                    val squares = IntArray(4) { it * it + i }
                    repeat(3) { squares[it + 1] += squares[it] }
                    out(squares[i % 4])
                }
            }
        }
    }

    private class Objects : Probe() {
        val steps = arrayOf(Step.Add(3), Step.Negate, null)
        var start: Complex? = Complex(0.1f)

        override fun item(i: Int) {
            var z = start!!
            repeat(i) { z = z * z + z.copy(im = 0.2f) }
            val (re, im) = z
            out(re - im)
            out(when (val step = steps[i % 3]) { is Step.Add -> i + step.amount; Step.Negate -> -i; null -> 0 })
            out((steps[i % 3] as? Step.Add)?.amount ?: -1)
            out(when (if (i % 2 == 0) Parity.EVEN else Parity.ODD) { Parity.EVEN -> 10; Parity.ODD -> 20 })
            var calls = 0
            out(twice(i) { calls++; it * i } + calls)
            require(i < 9) { "item $i" }
        }
    }

    @Test
    fun dataClassesNullSafetyAndLambdas() {
        Twins.of { Objects() }.agree(9).failAlike(10)
    }

    @Test
    fun parallelForEach() {
        val input = Edges.sample(20)
        val output = IntArray(20)
        Parallel.forEach(20) { output[it] = input[it] * 2 + it }
        assertArrayEquals(IntArray(20) { input[it] * 2 + it }, output)
    }
}
