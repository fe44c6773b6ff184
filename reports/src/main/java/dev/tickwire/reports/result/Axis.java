package dev.tickwire.reports.result;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A chart's scale, from zero.
 *
 * @param ticks the values that get a label and a line
 */
public record Axis(double max, List<Double> ticks, DoubleFunction<String> label) {
    private static final int MOST_STEPS = 5;
    private static final double[] CLOCK_STEPS = {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600};

    /** Returns an axis that ends on a round number, at or above the highest value. */
    public static Axis upTo(double highest, DoubleFunction<String> label) {
        double top = highest > 0 ? highest : 1;
        double step = roundStep(top);
        return stepped(Math.ceil(top / step - 1e-9) * step, step, label);
    }

    /** Returns an axis of seconds, labelled as a clock. */
    public static Axis seconds(double end) {
        double step = Arrays.stream(CLOCK_STEPS)
                .filter(each -> end / each <= MOST_STEPS + 2)
                .findFirst()
                .orElse(3600 * Math.ceil(roundStep(end / 3600)));
        return stepped(Math.max(1, end), step, Figures::clock);
    }

    /** Returns an axis of things that are numbered from 1. The first stands at zero, and the last at the end. */
    public static Axis numbered(String noun, int count) {
        double last = Math.max(1, count - 1);
        return stepped(last, Math.max(1, roundStep(last)), at -> at < count ? noun + " " + Math.round(at + 1) : "");
    }

    private static double roundStep(double span) {
        double power = Math.pow(10, Math.floor(Math.log10(span / MOST_STEPS)));
        return DoubleStream.of(1, 2, 5)
                .map(factor -> factor * power)
                .filter(step -> span / step <= MOST_STEPS)
                .findFirst()
                .orElse(10 * power);
    }

    private static Axis stepped(double max, double step, DoubleFunction<String> label) {
        return new Axis(
                max,
                IntStream.rangeClosed(0, (int) (max / step + 1e-9))
                        .mapToObj(i -> i * step)
                        .toList(),
                label);
    }
}
