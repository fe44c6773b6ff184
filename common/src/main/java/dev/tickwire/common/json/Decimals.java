package dev.tickwire.common.json;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.stream.LongStream;

/**
 * Converts everyday numbers to and from decimals, without allocating. For these, plain arithmetic
 * gives the same results as Jackson, which gets all other numbers.
 */
final class Decimals {
    /** Such a mantissa is exact in a double. */
    static final int MAX_DIGITS = 15;

    private static final long[] TENS =
            LongStream.iterate(1, power -> 10 * power).limit(19).toArray();

    /** Fractions are written from fixed point with this many bits. */
    private static final int POINT = 62;

    private static final long ONE = 1L << POINT;

    /** The bits of a double that a float lacks. */
    private static final long EXTRA_BITS = (1L << 29) - 1;

    private static final long HALFWAY = 1L << 28;

    private Decimals() {}

    /** Returns the double nearest to {@code digits / 10^places}. */
    static double toDouble(long digits, int places) {
        return (double) digits / (double) TENS[places];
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

    /** As {@link #isPlain(float)}, and its decimal places fit a long. */
    static boolean isPlain(double value) {
        double size = Math.abs(value);
        return size >= 0x1p-7 && size < 1e7;
    }

    /**
     * Writes the shortest decimal that reads as a plain {@code value}, and returns where it ends.
     *
     * @param ulp the distance to the next number of the value's type
     */
    static int write(double value, double ulp, byte[] text, int at) {
        if (Double.doubleToRawLongBits(value) < 0) {
            text[at++] = '-';
        }
        double size = Math.abs(value);
        int whole = (int) size;
        int point = NumberOutput.outputInt(whole, text, at);
        long fraction = (long) ((size - whole) * (double) ONE);
        // With this many places, decimals lie further apart than numbers, so at most one fits. 1233 / 4096 is log10(2).
        long scale = TENS[fraction == 0 ? 1 : (-Math.getExponent(ulp) * 1233) >> 12];
        long rest = (fraction * scale) & (ONE - 1);
        long margin = (long) (ulp / 2 * (double) ONE);
        if (Math.min(rest, ONE - rest) > margin * scale) {
            scale *= 10;
            rest = (fraction * scale) & (ONE - 1);
        }
        long digits = Math.multiplyHigh(fraction, scale) << (Long.SIZE - POINT) | (fraction * scale) >>> POINT;
        // A tie goes to the even digit.
        digits += rest + (digits & 1) > ONE / 2 ? 1 : 0;
        // The 1 in front keeps the leading zeros, and the point then takes its place.
        int end = NumberOutput.outputLong(scale + digits, text, point);
        text[point] = '.';
        while (text[end - 1] == '0' && end > point + 2) {
            end--;
        }
        return end;
    }
}
