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

    public static boolean startsWith(String text, String prefix) {
        boolean matches = prefix.length() <= text.length();
        for (int i = 0; matches && i < prefix.length(); i++) {
            matches = text.charAt(i) == prefix.charAt(i);
        }
        return matches;
    }

    public static int indexOf(String text, int codePoint) {
        boolean isPair = CharacterMethods.isSupplementaryCodePoint(codePoint);
        int first = isPair ? CharacterMethods.highSurrogate(codePoint) : codePoint;
        for (int i = 0; i < text.length() - (isPair ? 1 : 0); i++) {
            if (text.charAt(i) == first
                    && (!isPair || text.charAt(i + 1) == CharacterMethods.lowSurrogate(codePoint))) {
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
