package dev.tickwire.bots.internal.game.file.codec;

/** Counts what one message decodes to, and stops it at the limits. */
public final class Limits {
    public static final int MAX_DEPTH = 64;

    /** For all the lists and maps of a message together. */
    public static final int MAX_VALUES = 250_000;

    private int values;

    public static void checkDepth(int depth) {
        if (depth >= MAX_DEPTH) {
            throw new DecodeException("a message is nested over " + MAX_DEPTH + " deep");
        }
    }

    /** A saved part of Colyseus's state may hold itself. */
    public static void checkSentDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("the value is nested over " + MAX_DEPTH + " deep");
        }
    }

    int values() {
        return values;
    }

    public void count(long more) {
        if (more < 0 || more > MAX_VALUES - values) {
            throw new DecodeException("a message has over " + MAX_VALUES + " values");
        }
        values += (int) more;
    }
}
