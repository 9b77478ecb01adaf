package dev.bytelift.internal.host;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A cursor over a method's bytecodes (JVM specification, chapter 6). */
final class Instructions {
    static final int LDC = 18;
    static final int LDC_W = 19;
    static final int GET_STATIC = 178;
    static final int GET_FIELD = 180;
    static final int INVOKE_VIRTUAL = 182;
    static final int INVOKE_INTERFACE = 185;
    static final int INVOKE_DYNAMIC = 186;

    private static final int INCREMENT = 132;
    private static final int TABLE_SWITCH = 170;
    private static final int LOOKUP_SWITCH = 171;
    private static final int WIDE = 196;
    /**
     * What follows each opcode, twenty to a group: a count of plain bytes, c or C for a pool index of one or two bytes,
     * D and E for the latter with one or two bytes more, j or J for a short or long jump, and ? where it varies.
     */
    private static final String OPERANDS = "000000000000000012cC" + "C1111100000000000000" + "00000000000000111110"
            + "00000000000000000000" + "00000000000000000000" + "00000000000000000000" + "00000000000020000000"
            + "0000000000000jjjjjjj" + "jjjjjjjjj1??000000CC" + "CCCCCEEC1C00CC00?Djj" + "JJ";

    private final ByteBuffer code;
    private int start;
    private int end;

    Instructions(byte[] code) {
        this.code = ByteBuffer.wrap(code);
    }

    /** Moves to the next instruction, and returns whether there is one. */
    boolean next() {
        start = end;
        if (start < code.limit()) {
            end = start + 1 + operandBytes();
        }
        return start < code.limit();
    }

    int start() {
        return start;
    }

    int opcode() {
        return Byte.toUnsignedInt(code.get(start));
    }

    /** Returns 0 if the instruction names no constant. */
    int poolIndex() {
        return switch (form()) {
            case 'c' -> Byte.toUnsignedInt(code.get(start + 1));
            case 'C', 'D', 'E' -> code.getChar(start + 1);
            default -> 0;
        };
    }

    /** The offsets in the method that it may jump to. */
    List<Integer> targets() {
        List<Integer> targets = new ArrayList<>();
        if (form() == 'j' || form() == 'J') {
            targets.add(start + (form() == 'j' ? code.getShort(start + 1) : code.getInt(start + 1)));
        } else if (isSwitch()) {
            targets.add(start + switchWord(0));
            for (int word = 3; word < switchWords(); word += opcode() == TABLE_SWITCH ? 1 : 2) {
                targets.add(start + switchWord(word));
            }
        }
        return targets;
    }

    /** The operands that are neither constants nor targets. */
    List<Integer> numbers() {
        List<Integer> numbers = new ArrayList<>();
        if (isSwitch()) {
            numbers.add(switchWord(1));
            for (int word = 2; opcode() == LOOKUP_SWITCH && word < switchWords(); word += 2) {
                numbers.add(switchWord(word));
            }
        } else if ("cCEjJ".indexOf(form()) < 0) {
            for (int at = start + (form() == 'D' ? 3 : 1); at < end; at++) {
                numbers.add((int) code.get(at));
            }
        }
        return numbers;
    }

    private char form() {
        return OPERANDS.charAt(opcode());
    }

    private int operandBytes() {
        if (opcode() == WIDE) {
            return Byte.toUnsignedInt(code.get(start + 1)) == INCREMENT ? 5 : 3;
        }
        return switch (form()) {
            case '?' -> switchStart() + switchWords() * Integer.BYTES - start - 1;
            case 'c' -> 1;
            case 'C', 'j' -> 2;
            case 'D' -> 3;
            case 'E', 'J' -> 4;
            default -> form() - '0';
        };
    }

    private boolean isSwitch() {
        return opcode() == TABLE_SWITCH || opcode() == LOOKUP_SWITCH;
    }

    private int switchStart() {
        return start + Integer.BYTES & -Integer.BYTES;
    }

    private int switchWord(int index) {
        return code.getInt(switchStart() + index * Integer.BYTES);
    }

    private int switchWords() {
        return opcode() == TABLE_SWITCH ? 4 + switchWord(2) - switchWord(1) : 2 + 2 * switchWord(1);
    }
}
