package dev.bytelift.library;

/** Instance methods of {@link String} in terms of its length and characters. The receiver comes first. */
public final class StringMethods {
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
        for (int i = 0, j = 0; i < text.length() && j < other.length(); i++, j++) {
            if (text.charAt(i) != other.charAt(j)) {
                // The JDK leaves surrogates apart if it keeps either string in bytes.
                boolean joins = !fitsInBytes(text) && !fitsInBytes(other);
                int difference = foldedDifference(joins ? codePointAround(text, i) : text.charAt(i),
                        joins ? codePointAround(other, j) : other.charAt(j));
                if (difference != 0) {
                    return difference;
                }
                // After a lone surrogate, one side may be at the start of a pair and the other at its end.
                i += codePointFrom(text, i) > Character.MAX_VALUE ? 1 : 0;
                j += codePointFrom(other, j) > Character.MAX_VALUE ? 1 : 0;
            }
        }
        return text.length() - other.length();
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

    private static int codePointAround(String text, int index) {
        boolean endsPair = index > 0 && CharacterMethods.isSurrogatePair(text.charAt(index - 1), text.charAt(index));
        return codePointFrom(text, endsPair ? index - 1 : index);
    }

    private static int codePointFrom(String text, int index) {
        char first = text.charAt(index);
        return index + 1 < text.length() && CharacterMethods.isSurrogatePair(first, text.charAt(index + 1))
                ? CharacterMethods.toCodePoint(first, text.charAt(index + 1)) : first;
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
        return liesAt(text, offset, prefix);
    }

    public static boolean endsWith(String text, String suffix) {
        return liesAt(text, text.length() - suffix.length(), suffix);
    }

    public static boolean regionMatches(String text, int offset, String other, int otherOffset, int length) {
        boolean matches = offset >= 0 && otherOffset >= 0 && offset <= (long) text.length() - length
                && otherOffset <= (long) other.length() - length;
        for (int i = 0; matches && i < length; i++) {
            matches = text.charAt(offset + i) == other.charAt(otherOffset + i);
        }
        return matches;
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
            if (text.charAt(i) == codePoint || codePointFrom(text, i) == codePoint) {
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
            if (text.charAt(i) == codePoint || codePointFrom(text, i) == codePoint) {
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
