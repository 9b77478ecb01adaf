package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.intX;
import static dev.bytelift.tests.language.support.Edges.sample;

import dev.bytelift.tests.language.support.Edges;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import org.junit.jupiter.api.Test;

/** Reducible control flow in the shapes that compilers give it. */
class ControlFlowTest {
    @Test
    void conditions() {
        Twins.agree(256, () -> new Probe() {
            boolean noted(int mark, boolean value) {
                out(mark);
                return value;
            }

            @Override
            protected void item(int i) {
                boolean a = (i & 1) != 0;
                boolean b = (i & 2) != 0;
                boolean c = (i & 4) != 0;
                boolean d = (i & 8) != 0;
                out(a && b || c && d);
                out((a || b) && (c || d));
                out(!(a && (b || !c)) || d);
                out(a ? b : c);
                out((a ? b : c) ? d : a);
                out(noted(1, a) && noted(2, b) || noted(3, c));
                out((noted(4, a) || noted(5, b)) && !noted(6, c));
                out(noted(7, a) ? noted(8, b) || noted(9, c) : noted(10, c) && noted(11, d));
                out(noted(12, a) & noted(13, b));
                if (a && b || (c ? d : !b)) {
                    out(14);
                } else if (b != c && (a || d)) {
                    out(15);
                } else if (i > 100) {
                    return;
                }
                // The operand stack is not empty where these branch.
                out(i + (a ? 1 : b ? 2L : 3) * (c ? i : d ? -i : 0.5f));
                out(Math.max(a ? i : 7, b || c ? 9 : i));
                int x;
                int y = 0;
                long z;
                if ((x = i % 5) > 2 && (y = i % 7) > x || (y += 10) == 10) {
                    z = x = y = y * 2;
                } else {
                    z = y = x++;
                }
                out(x);
                out(y);
                out(z);
                out(x + (x = 3) * x + (x += x));
                out((z += z++) - z--);
            }
        });
    }

    @Test
    void loops() {
        Twins.agree(200, () -> new Probe() {
            final int[] data = sample(40);

            @Override
            protected void item(int i) {
                int sum = 0;
                for (int value : data) {
                    if (value % 3 == i % 3) {
                        continue;
                    }
                    if (value > 800 + i) {
                        break;
                    }
                    sum += value;
                }
                int n = i;
                int digits = 0;
                do {
                    digits++;
                    if (n % 10 == 3) {
                        continue;
                    }
                    sum ^= n;
                } while ((n /= 10) != 0 && digits < 5);
                n = i % 9;
                while (--n > 0 || sum % 4 != 0) {
                    sum++;
                }
                out(sum);
                out(digits);
                out(n);
                // Values that trade places must all be read before any is written.
                int a = 1;
                int b = 2;
                int c = 3;
                int previous = -1;
                for (int k = 0; k < i % 11; k++) {
                    previous = a;
                    a = b;
                    b = c;
                    c = previous;
                }
                out(a);
                out(b);
                out(c);
                out(previous);
                int steps = 0;
                long last = 0;
                for (long value = i + 1; ; steps++) {
                    if (value == 1) {
                        break;
                    }
                    last = value;
                    value = value % 2 == 0 ? value / 2 : 3 * value + 1;
                }
                float total = 0;
                for (float x = 0; x < i * 0.01f; x += 0.1f) {
                    total += x;
                }
                int low = 0;
                int high = i;
                for (; low < high; low += 2, high -= 3) {
                    sum += low * high;
                }
                out(steps);
                out(last);
                out(total);
                out(low);
                out(high);
                out(sum);
            }
        });
    }

    @Test
    void countersThatWrapRound() {
        Twins.agree(16, () -> new Probe() {
            @Override
            protected void item(int i) {
                int count = 0;
                for (int k = Integer.MAX_VALUE - i; k > 0; k++) {
                    count++;
                }
                out(count);
                for (int k = Integer.MIN_VALUE + i; k < 0; k -= 3) {
                    count += k;
                }
                out(count);
                for (int k = i + 1; k != 0; k <<= 1) {
                    count += k < 0 ? 100 : 1;
                }
                out(count);
                for (byte k = (byte) (120 + i); k > 0; k += 2) {
                    count += k;
                }
                for (char k = (char) i; k < 100; k--) {
                    count++;
                }
                out(count);
                int turns = 0;
                for (int k = Integer.MAX_VALUE - 5; k < Integer.MAX_VALUE && turns < 8; k += 2 + i) {
                    out(k < 0);
                    turns++;
                }
                for (long k = Long.MAX_VALUE - i; k > 0; k += 4) {
                    out(k);
                }
            }
        });
    }

    @Test
    void labelsAndEarlyReturns() {
        Twins.agree(300, () -> new Probe() {
            int search(int target) {
                for (int a = 1; a < 8; a++) {
                    int b = a;
                    while (true) {
                        if (a * b == target) {
                            return a * 100 + b;
                        }
                        if (++b > 20) {
                            break;
                        }
                    }
                }
                return -1;
            }

            @Override
            protected void item(int i) {
                int trace = 0;
                outer:
                for (int a = 0; a < 6; a++) {
                    middle:
                    for (int b = 0; b < 6; b++) {
                        int c = 0;
                        do {
                            trace = trace * 31 + a + b + c;
                            int choice = (trace + i) & 31;
                            if (choice == 0) {
                                break outer;
                            } else if (choice < 3) {
                                continue outer;
                            } else if (choice < 5) {
                                break middle;
                            } else if (choice < 9) {
                                continue middle;
                            } else if (choice == 9 && a > 3) {
                                out(trace);
                                return;
                            }
                        } while (++c < 3);
                        trace += 1000;
                    }
                    trace ^= 0x55;
                }
                first: {
                    second: {
                        if (i % 2 == 0) {
                            break second;
                        }
                        trace++;
                        if (i % 3 == 0) {
                            break first;
                        }
                        trace *= 3;
                    }
                    trace -= 7;
                }
                // Two loops that begin at the same instruction.
                int n = i;
                do {
                    do {
                        n += 3;
                    } while (n % 5 != 0);
                    trace += n;
                } while (n % 4 != 0);
                out(trace);
                out(search(i));
                out(search(i / 2));
            }
        });
    }

    @Test
    @SuppressWarnings("fallthrough")
    void switches() {
        Twins.agree(Edges.COUNT * 4, () -> new Probe() {
            int sparse(int key) {
                switch (key) {
                    case Integer.MIN_VALUE:
                        return 1;
                    case -129:
                    case 65536:
                        return 2;
                    case Integer.MAX_VALUE:
                        key = 7;
                    default:
                        key *= 2;
                    case 0:
                        return key + 5;
                }
            }

            int atTheTop(int key) {
                switch (key) {
                    case Integer.MAX_VALUE - 2:
                        return 1;
                    case Integer.MAX_VALUE - 1:
                        return 2;
                    case Integer.MAX_VALUE:
                        return 3;
                    default:
                        return 0;
                }
            }

            @Override
            protected void item(int i) {
                out(sparse(intX(i)));
                out(atTheTop(intX(i)));
                int state = i % 9 - 2;
                int trace = 0;
                machine:
                for (int step = 0; step < 12; step++) {
                    switch (state) {
                        case -1:
                            trace += 1;
                        case 0:
                            trace += 10;
                            if (step % 2 == 0) {
                                state = 4;
                                break;
                            }
                        case 1:
                            state = (trace + i) % 7;
                            continue;
                        case 3:
                            switch ((char) (i + step)) {
                                case 'A':
                                    break machine;
                                case 'B':
                                    continue machine;
                                case 'C':
                                    trace = -trace;
                                    break;
                                default:
                                    state = -1;
                            }
                            break;
                        case 4:
                            for (int k = 0; k < 5; k++) {
                                if (k == i % 7) {
                                    break;
                                }
                                trace += k;
                            }
                            state = 3;
                            break;
                        case 5:
                            break machine;
                        default:
                            state++;
                    }
                    trace *= 3;
                }
                switch (trace) {
                    default:
                        out(trace);
                        out(state);
                }
            }
        });
    }

    @Test
    void finallyRunsOnEveryWayOut() {
        Twins.agree(12, () -> new Probe() {
            int guarded(int n) {
                int trace = 0;
                for (int k = 0; k < 4; k++) {
                    try {
                        if (k == n) {
                            continue;
                        }
                        if (k + 4 == n) {
                            break;
                        }
                        if (k + 8 == n) {
                            return trace;
                        }
                        trace += 10;
                    } finally {
                        trace = trace * 2 + 1;
                    }
                }
                return -trace;
            }

            @Override
            protected void item(int i) {
                out(guarded(i));
            }
        });
    }
}
