package dev.bytelift.samples;

import java.nio.file.Path;

/** The optional command line that the samples share: a size, then a file to write. */
record Arguments(int size, Path file) {
    static Arguments parse(String[] words, int usualSize, int largestSize, String usualFile) {
        String size = words.length > 0 ? words[0] : String.valueOf(usualSize);
        if (words.length > (usualFile.isEmpty() ? 1 : 2) || !size.matches("[1-9]\\d{0,9}")
                || Long.parseLong(size) > largestSize) {
            System.err.println("The arguments are a size from 1 to " + largestSize
                    + (usualFile.isEmpty() ? "." : ", then the PNG file to write."));
            System.exit(2);
        }
        return new Arguments(Integer.parseInt(size), Path.of(words.length > 1 ? words[1] : usualFile));
    }
}
