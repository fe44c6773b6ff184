package dev.tickwire.protocol.json;

import com.fasterxml.jackson.core.io.NumberOutput;

/**
 * Converts everyday numbers to and from decimals, without allocating. For these, plain arithmetic
 * gives the same results as Jackson, which gets all other numbers.
 */
final class Decimals {
    /** Such a mantissa is exact in a double. */
    static final int MAX_DIGITS = 15;

    private static final double[] TENS = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    /** Fractions are written in fixed point with this many bits, which leaves room to multiply by ten. */
    private static final int POINT = 60;

    private static final long ONE = 1L << POINT;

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

    /** As {@link #isPlain(float)}, and half the way to the next double fits the fixed point. */
    static boolean isPlain(double value) {
        double size = Math.abs(value);
        return size >= 0x1p-7 && size < 1e7;
    }

    /**
     * Writes the shortest decimal that reads as a plain {@code value}, and returns where it ends. It adds digits until what is
     * left over is less than half of {@code ulp}, the distance to the next number of the value's type.
     */
    static int write(double value, double ulp, byte[] text, int at) {
        if (Double.doubleToRawLongBits(value) < 0) {
            text[at++] = '-';
        }
        double size = Math.abs(value);
        int whole = (int) size;
        at = NumberOutput.outputInt(whole, text, at);
        text[at++] = '.';
        long rest = (long) ((size - whole) * ONE);
        long margin = (long) (ulp / 2 * ONE);
        while (true) {
            rest *= 10;
            margin *= 10;
            long digit = rest >>> POINT;
            rest &= ONE - 1;
            if (Math.min(rest, ONE - rest) <= margin) {
                // A tie goes to the even digit.
                text[at] = (byte) ('0' + digit + (rest + (digit & 1) > ONE / 2 ? 1 : 0));
                return at + 1;
            }
            text[at++] = (byte) ('0' + digit);
        }
    }
}
