package dev.bytelift.bench;

import java.util.Locale;

enum Contender {
    BYTELIFT, APARAPI, STREAMS;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
