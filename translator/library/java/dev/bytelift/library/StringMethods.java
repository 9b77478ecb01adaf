package dev.bytelift.library;

import java.util.stream.IntStream;

/** Instance methods of {@link String} in terms of its length and characters. The receiver comes first. */
public final class StringMethods {
    private static final String ADVICE = "Read strings with charAt, and build text in a char[]. For a message, use + in"
            + " one expression.";

    private StringMethods() {
    }

    public static int hashCode(String text) {
        int hash = 0;
        for (int i = 0; i < text.length(); i++) {
            hash = 31 * hash + text.charAt(i);
        }
        return hash;
    }

    public static boolean equals(String text, Object other) {
        return other instanceof String string && string.length() == text.length() && startsWith(text, string);
    }

    public static boolean contentEquals(String text, CharSequence other) {
        return other.length() == text.length() && liesAt(text, 0, other);
    }

    public static int compareTo(String text, String other) {
        for (int i = 0; i < Math.min(text.length(), other.length()); i++) {
            if (text.charAt(i) != other.charAt(i)) {
                return text.charAt(i) - other.charAt(i);
            }
        }
        return text.length() - other.length();
    }

    public static boolean equalsIgnoreCase(String text, String other) {
        return other != null && other.length() == text.length() && compareToIgnoreCase(text, other) == 0;
    }

    public static int compareToIgnoreCase(String text, String other) {
        return compareFolded(text, 0, text.length(), other, 0, other.length());
    }

    private static int compareFolded(String text, int start, int end, String other, int otherStart, int otherEnd) {
        for (int i = start, j = otherStart; i < end && j < otherEnd; i++, j++) {
            if (text.charAt(i) != other.charAt(j)) {
                // The JDK leaves surrogates apart if it keeps either string in bytes.
                boolean joins = !fitsInBytes(text) && !fitsInBytes(other);
                int difference = foldedDifference(joins ? codePointAround(text, i, start, end) : text.charAt(i),
                        joins ? codePointAround(other, j, otherStart, otherEnd) : other.charAt(j));
                if (difference != 0) {
                    return difference;
                }
                // After a lone surrogate, one side may be at the start of a pair and the other at its end.
                i += codePointFrom(text, i, end) > Character.MAX_VALUE ? 1 : 0;
                j += codePointFrom(other, j, otherEnd) > Character.MAX_VALUE ? 1 : 0;
            }
        }
        return end - start - (otherEnd - otherStart);
    }

    private static boolean fitsInBytes(String text) {
        int bits = 0;
        for (int i = 0; i < text.length(); i++) {
            bits |= text.charAt(i);
        }
        return bits <= 0xff;
    }

    /** A loop, so that the code for Unicode's tables is there once. */
    private static int foldedDifference(int first, int second) {
        int difference = 0;
        for (int side = 0; side < 2; side++) {
            difference = Character.toLowerCase(Character.toUpperCase(side == 0 ? second : first)) - difference;
        }
        return difference;
    }

    private static int codePointAround(String text, int index, int start, int end) {
        boolean endsPair = index > start
                && CharacterMethods.isSurrogatePair(text.charAt(index - 1), text.charAt(index));
        return codePointFrom(text, endsPair ? index - 1 : index, end);
    }

    private static int codePointFrom(String text, int index, int end) {
        char first = text.charAt(index);
        return index + 1 < end && CharacterMethods.isSurrogatePair(first, text.charAt(index + 1))
                ? CharacterMethods.toCodePoint(first, text.charAt(index + 1)) : first;
    }

    public static int codePointAt(String text, int index) {
        return codePointFrom(text, index, text.length());
    }

    public static int codePointBefore(String text, int index) {
        return codePointAround(text, index - 1, 0, index);
    }

    public static int codePointCount(String text, int start, int end) {
        if (start < 0 || start > end || end > text.length()) {
            Untranslated.stop("the exception for this range differs between JDKs", ADVICE);
        }
        int count = end - start;
        for (int i = start + 1; i < end; i++) {
            count -= CharacterMethods.isSurrogatePair(text.charAt(i - 1), text.charAt(i)) ? 1 : 0;
        }
        return count;
    }

    public static void getChars(String text, int start, int end, char[] target, int to) {
        if (start < 0 || start > end || end > text.length() || target == null || to < 0
                || to > target.length - (end - start)) {
            Untranslated.stop("the exception for this range differs between JDKs", ADVICE);
        }
        for (int i = start; i < end; i++) {
            target[to + i - start] = text.charAt(i);
        }
    }

    public static IntStream chars(String text) {
        return IntStream.range(0, text.length()).map(i -> text.charAt(i));
    }

    public static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && text.charAt(start) <= ' ') {
            start++;
        }
        while (start < end && text.charAt(end - 1) <= ' ') {
            end--;
        }
        return text.substring(start, end);
    }

    public static String strip(String text) {
        return stripTrailing(stripLeading(text));
    }

    public static String stripLeading(String text) {
        int start = 0;
        while (start < text.length() && Character.isWhitespace(text.charAt(start))) {
            start++;
        }
        return text.substring(start);
    }

    public static String stripTrailing(String text) {
        int end = text.length();
        while (end > 0 && Character.isWhitespace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(0, end);
    }

    public static String[] split(String text, String pattern) {
        int separator = separatorIn(pattern);
        if (separator < 0) {
            Untranslated.stop("String.split() is translated only for a separator of one character", ADVICE);
        }
        // Empty parts at the end are dropped, but an empty text is one part.
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == separator) {
            end--;
        }
        int count = end > 0 || text.isEmpty() ? 1 : 0;
        for (int i = 0; i < end; i++) {
            count += text.charAt(i) == separator ? 1 : 0;
        }
        String[] parts = new String[count];
        for (int part = 0, start = 0; part < count; part++) {
            int stop = start;
            while (stop < end && text.charAt(stop) != separator) {
                stop++;
            }
            parts[part] = text.substring(start, stop);
            start = stop + 1;
        }
        return parts;
    }

    /** The one character that a regular expression matches, or -1. Without loops, so that a literal is folded. */
    private static int separatorIn(String pattern) {
        boolean isEscaped = pattern != null && pattern.length() == 2 && pattern.charAt(0) == '\\';
        if (!isEscaped && (pattern == null || pattern.length() != 1)) {
            return -1;
        }
        char c = pattern.charAt(pattern.length() - 1);
        boolean isSpecial = switch (c) {
            case '.', '$', '|', '(', ')', '[', '{', '^', '?', '*', '+', '\\' -> true;
            default -> false;
        };
        return isSpecial == isEscaped && !CharacterMethods.isSurrogate(c) ? c : -1;
    }

    public static boolean isBlank(String text) {
        boolean isBlank = true;
        for (int i = 0; isBlank && i < text.length(); i++) {
            isBlank = Character.isWhitespace(text.charAt(i));
        }
        return isBlank;
    }

    public static boolean startsWith(String text, String prefix) {
        return liesAt(text, 0, prefix);
    }

    public static boolean startsWith(String text, String prefix, int offset) {
        leaveNullToJvm(prefix);
        return liesAt(text, offset, prefix);
    }

    public static boolean endsWith(String text, String suffix) {
        return liesAt(text, text.length() - suffix.length(), suffix);
    }

    public static boolean regionMatches(String text, int offset, String other, int otherOffset, int length) {
        boolean matches = regionsExist(text, offset, other, otherOffset, length);
        for (int i = 0; matches && i < length; i++) {
            matches = text.charAt(offset + i) == other.charAt(otherOffset + i);
        }
        return matches;
    }

    public static boolean regionMatches(String text, boolean ignoresCase, int offset, String other, int otherOffset,
            int length) {
        if (!ignoresCase) {
            return regionMatches(text, offset, other, otherOffset, length);
        }
        return regionsExist(text, offset, other, otherOffset, length) && (length <= 0
                || compareFolded(text, offset, offset + length, other, otherOffset, otherOffset + length) == 0);
    }

    private static boolean regionsExist(String text, int offset, String other, int otherOffset, int length) {
        leaveNullToJvm(other);
        return offset >= 0 && otherOffset >= 0 && offset <= (long) text.length() - length
                && otherOffset <= (long) other.length() - length;
    }

    private static void leaveNullToJvm(String argument) {
        if (argument == null) {
            Untranslated.stop("this string may be null, and JDKs differ in what they then throw",
                    "Test for the condition with an if.");
        }
    }

    private static boolean liesAt(String text, int offset, CharSequence part) {
        boolean matches = offset >= 0 && offset <= text.length() - part.length();
        for (int i = 0; matches && i < part.length(); i++) {
            matches = text.charAt(offset + i) == part.charAt(i);
        }
        return matches;
    }

    public static boolean contains(String text, CharSequence part) {
        return indexOf(text, part.toString()) >= 0;
    }

    public static int indexOf(String text, String part) {
        return indexOf(text, part, 0);
    }

    public static int indexOf(String text, String part, int from) {
        for (int i = Math.max(0, Math.min(from, text.length())); i <= text.length() - part.length(); i++) {
            if (liesAt(text, i, part)) {
                return i;
            }
        }
        return -1;
    }

    public static int lastIndexOf(String text, String part) {
        return lastIndexOf(text, part, text.length());
    }

    public static int lastIndexOf(String text, String part, int from) {
        for (int i = Math.min(from, text.length() - part.length()); i >= 0; i--) {
            if (liesAt(text, i, part)) {
                return i;
            }
        }
        return -1;
    }

    public static int indexOf(String text, int codePoint) {
        return indexOf(text, codePoint, 0);
    }

    public static int indexOf(String text, int codePoint, int from) {
        for (int i = Math.max(from, 0); i < text.length(); i++) {
            if (text.charAt(i) == codePoint || codePointAt(text, i) == codePoint) {
                return i;
            }
        }
        return -1;
    }

    public static int lastIndexOf(String text, int codePoint) {
        return lastIndexOf(text, codePoint, text.length());
    }

    public static int lastIndexOf(String text, int codePoint, int from) {
        for (int i = Math.min(from, text.length() - 1); i >= 0; i--) {
            if (text.charAt(i) == codePoint || codePointAt(text, i) == codePoint) {
                return i;
            }
        }
        return -1;
    }

    public static char[] toCharArray(String text) {
        char[] characters = new char[text.length()];
        for (int i = 0; i < characters.length; i++) {
            characters[i] = text.charAt(i);
        }
        return characters;
    }
}
