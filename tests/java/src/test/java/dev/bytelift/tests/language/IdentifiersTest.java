package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import org.junit.jupiter.api.Test;

/** Java names that mean something else in OpenCL C, or that C cannot spell. */
class IdentifiersTest {
    @SuppressWarnings("checkstyle:all")
    private static final class Clashes extends Probe {
        final int[] global = sample(16);
        final int[] local = sample(17);
        final int[] größe = sample(18);
        final int[] grüße = sample(19);
        final int[] $ = sample(20);
        final int[] a$b = sample(21);
        final int[] a_b = sample(22);
        int kernel = 1;
        int constant = 2;
        float half = 0.5f;
        float M_PI = 3;
        int INT_MAX = 4;
        int __kernel = 5;
        int 数 = 6;
        int 𝑥 = 7;
        int NULL = 8;
        int cl_khr_fp64 = 9;

        int min(int unsigned, int signed) {
            int total = 0;
            for (int register = 0; register < unsigned; register++) {
                total += signed * register % 7;
            }
            return total;
        }

        int main(int typedef) {
            return min(typedef, 2) + min(3, typedef);
        }

        int barrier(int read_only) {
            return main(read_only) + main(read_only + 1);
        }

        @Override
        protected void item(int i) {
            int get_global_id = global[i] + local[i];
            int as_int = größe[i] - grüße[i];
            int uint = $[i] * a$b[i] + a_b[i];
            int float4 = get_global_id ^ as_int;
            float sqrt = (float) Math.sqrt(uint);
            float fmod = sqrt % half;
            int struct = 0;
            int v1 = 1;
            int _0 = 2;
            int NAN = 3;
            int linux = 4;
            int defined = 5;
            for (int sizeof = 0; sizeof < i; sizeof++) {
                int bool = struct + v1;
                struct = v1 + _0;
                v1 = bool + NAN;
                _0 += linux;
                NAN ^= defined;
                linux += sizeof;
                defined -= bool;
            }
            for (int sizeof = i; sizeof > 0; sizeof /= 2) {
                float bool = fmod * sizeof;
                out(bool);
            }
            out(get_global_id * float4);
            out(as_int + float4 + uint);
            out(sqrt + fmod);
            out(struct + v1 + _0 + NAN + linux + defined);
            out(kernel + constant * i);
            out(M_PI * i);
            out(INT_MAX + __kernel * i);
            out(数 * i + 𝑥);
            out(NULL * i + cl_khr_fp64);
            out(barrier(i));
            out(barrier(i + 2));
        }
    }

    @Test
    void keywordsBuiltInsMacrosAndOtherAlphabets() {
        String source = Twins.of(Clashes::new).agree(16).source();
        assertTrue(source.replaceAll("//.*", "").chars().allMatch(c -> c < 128), source);
    }
}
