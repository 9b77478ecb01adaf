package dev.bytelift.library;

/** The methods of {@link Character} that need no Unicode tables. */
public final class CharacterMethods {
    private CharacterMethods() {
    }

    public static int hashCode(char x) {
        return x;
    }

    public static int compare(char x, char y) {
        return x - y;
    }

    public static char reverseBytes(char x) {
        return (char) (x << 8 | x >> 8);
    }

    public static boolean isValidCodePoint(int codePoint) {
        return codePoint >= 0 && codePoint <= 0x10ffff;
    }

    public static boolean isBmpCodePoint(int codePoint) {
        return codePoint >= 0 && codePoint <= 0xffff;
    }

    public static boolean isSupplementaryCodePoint(int codePoint) {
        return codePoint >= 0x10000 && codePoint <= 0x10ffff;
    }

    public static int charCount(int codePoint) {
        return codePoint < 0x10000 ? 1 : 2;
    }

    public static boolean isSurrogate(char x) {
        return (x & 0xf800) == 0xd800;
    }

    public static boolean isHighSurrogate(char x) {
        return (x & 0xfc00) == 0xd800;
    }

    public static boolean isLowSurrogate(char x) {
        return (x & 0xfc00) == 0xdc00;
    }

    public static boolean isSurrogatePair(char high, char low) {
        return isHighSurrogate(high) & isLowSurrogate(low);
    }

    public static int toCodePoint(char high, char low) {
        return 0x10000 + (high - 0xd800) * 0x400 + (low - 0xdc00);
    }

    public static char highSurrogate(int codePoint) {
        return (char) (0xd800 + ((codePoint - 0x10000) >> 10));
    }

    public static char lowSurrogate(int codePoint) {
        return (char) (0xdc00 | codePoint & 0x3ff);
    }

    public static boolean isISOControl(char x) {
        return isISOControl((int) x);
    }

    public static boolean isISOControl(int codePoint) {
        return codePoint >= 0 && codePoint <= 0x1f || codePoint >= 0x7f && codePoint <= 0x9f;
    }
}
