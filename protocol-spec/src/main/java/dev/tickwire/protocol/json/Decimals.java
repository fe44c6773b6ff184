package dev.tickwire.protocol.json;

import com.fasterxml.jackson.core.io.NumberOutput;

/**
 * Converts everyday floats to and from decimals, without allocating. A double holds a float times a small power of ten
 * exactly, so plain arithmetic gives the same results as Jackson, which gets all other numbers.
 */
final class Decimals {
    /** Such a mantissa is exact in a double. */
    static final int MAX_DIGITS = 15;

    private static final double[] TENS = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    private static final int FRACTION_BITS = 23;

    /** The bits of a double that a float lacks. */
    private static final long EXTRA_BITS = (1L << 29) - 1;

    private static final long HALFWAY = 1L << 28;

    private Decimals() {}

    /** Returns the double nearest to {@code digits / 10^places}. */
    static double toDouble(long digits, int places) {
        return (double) digits / TENS[places];
    }

    /** Returns the float nearest to {@code digits / 10^places}, or NaN if rounding twice might miss it. */
    static float toFloat(long digits, int places) {
        double quotient = toDouble(digits, places);
        return (Double.doubleToRawLongBits(quotient) & EXTRA_BITS) == HALFWAY ? Float.NaN : (float) quotient;
    }

    /** Whether Java writes this number without an exponent. */
    static boolean isPlain(float value) {
        float size = Math.abs(value);
        return size == 0 || (size >= 1e-3f && size < 1e7f);
    }

    /** Writes the shortest decimal that reads as a plain {@code value}, and returns where it ends. */
    static int write(float value, byte[] text, int at) {
        if (Float.floatToRawIntBits(value) < 0) {
            text[at++] = '-';
        }
        float size = Math.abs(value);
        int whole = (int) size;
        at = NumberOutput.outputInt(whole, text, at);
        text[at++] = '.';
        double fraction = size - (float) whole;
        if (fraction == 0) {
            text[at] = '0';
            return at + 1;
        }
        // With this many places, decimals lie further apart than floats, so at most one fits. 1233 / 4096 is log10(2).
        int places = ((FRACTION_BITS - Math.getExponent(size)) * 1233) >> 12;
        double scaled = fraction * TENS[places];
        if (Math.abs(Math.rint(scaled) - scaled) * 2 >= Math.ulp(size) * TENS[places]) {
            scaled = fraction * TENS[++places];
        }
        int digits = (int) Math.rint(scaled);
        for (; digits % 10 == 0; digits /= 10) {
            places--;
        }
        for (int place = at + places - 1; place >= at; place--, digits /= 10) {
            text[place] = (byte) ('0' + digits % 10);
        }
        return at + places;
    }
}
