package dev.tickwire.bots.draft;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares what the client sent with how one thing then moved, to find the fields that steer it. */
final class Steering {
    /**
     * What a field means.
     *
     * @param strength how well the motion bears it out, up to 1
     */
    record Role(String template, String meaning, double strength) {
        static final Role NONE = new Role("", "", 0);
    }

    static final List<String> KEYS = List.of("up", "down", "left", "right");

    /** The time from an input until the motion shows it is not known, so each of these is tried. */
    private static final double[] LAGS = {0, 0.04, 0.15, 0.35};

    private static final double LEAST_STRENGTH = 0.45;
    private static final double CONVINCING = 0.8;
    private static final double EXTREME = 1e15;
    private static final int FEWEST_SAMPLES = 12;
    private static final int MOST_SAMPLES = 1000;

    private final double[] times;
    private final double[][] place;
    private final double[][] direction;
    private final List<String> axes;

    Steering(List<Table.Row> whole, List<FieldPath> pos) {
        List<Table.Row> track = whole.subList(0, Math.min(whole.size(), MOST_SAMPLES * 4));
        List<Integer> ends =
                Series.spread(IntStream.range(1, track.size()).boxed().toList(), MOST_SAMPLES);
        List<FieldPath> ground = List.of(pos.get(0), pos.get(pos.size() - 1));
        axes = List.of("x", pos.size() == 2 ? "y" : "z");
        times = Series.of(ends, end -> track.get(end).message().time());
        place = new double[2][];
        direction = new double[2][];
        for (int axis = 0; axis < 2; axis++) {
            FieldPath field = ground.get(axis);
            place[axis] = Series.of(ends, end -> field.number(track.get(end).item()));
            direction[axis] = Series.of(
                    ends,
                    end -> field.number(track.get(end).item())
                            - field.number(track.get(end - 1).item()));
        }
        for (int i = 0; i < times.length; i++) {
            double length = Math.max(1e-9, Math.hypot(direction[0][i], direction[1][i]));
            direction[0][i] /= length;
            direction[1][i] /= length;
        }
    }

    /** The role that best fits a field, given its values and when they were sent. */
    Role role(double[] sentAt, double[] sent) {
        double[] values = withoutExtremes(sent);
        Role best = Role.NONE;
        if (times.length < FEWEST_SAMPLES || !(Series.range(values) > 0) || Series.isCounter(values)) {
            return best;
        }
        double largest = Series.quantile(Arrays.stream(values).map(Math::abs).toArray(), 1);
        boolean whole = Series.areWhole(values);
        boolean unsigned = Series.quantile(values, 0) >= 0;
        for (double lag : LAGS) {
            double[] held = held(sentAt, values, lag);
            List<Role> roles = new ArrayList<>();
            if (whole && unsigned && largest == 1) {
                roles.add(key(held));
            } else {
                for (int axis = 0; axis < 2; axis++) {
                    roles.add(position(held, axis, whole));
                    roles.add(unsigned ? Role.NONE : component(held, axis, largest, whole));
                    roles.add(target(held, axis));
                }
                roles.add(whole && largest < 8 ? Role.NONE : angle(held, largest > 7, unsigned));
                roles.add(whole && unsigned && largest < 1024 ? bits(held) : Role.NONE);
                roles.add(whole && Arrays.stream(values).distinct().count() <= 6 ? code(held) : Role.NONE);
                // A number that seldom changed fits one of so many forms by chance: allow two standard errors.
                double byChance = Math.min(CONVINCING, 2 / Math.sqrt(Series.sizesOfChanges(held).length));
                roles.removeIf(role -> role.strength < byChance);
            }
            roles.add(best);
            best = Collections.max(roles, Comparator.comparingDouble(Role::strength));
        }
        return best.strength >= LEAST_STRENGTH ? best : Role.NONE;
    }

    /** A client may send the largest number there is for "all the way", beside which the others would count as 0. */
    private static double[] withoutExtremes(double[] values) {
        double limit = Arrays.stream(values)
                .map(Math::abs)
                .filter(size -> size > 0 && size < EXTREME)
                .max()
                .orElse(1);
        return Arrays.stream(values)
                .map(value -> Math.max(-limit, Math.min(limit, value)))
                .toArray();
    }

    static Role position(String axis, boolean whole, double strength) {
        return new Role(whole ? "$(round(" + axis + "))" : "$" + axis, "the position", strength);
    }

    /** The value that had last been sent, a lag before each sample. */
    private double[] held(double[] sentAt, double[] values, double lag) {
        double[] held = new double[times.length];
        int next = 0;
        for (int i = 0; i < times.length; i++) {
            while (next < sentAt.length && sentAt[next] <= times[i] - lag) {
                next++;
            }
            held[i] = next == 0 ? Double.NaN : values[next - 1];
        }
        return held;
    }

    private Role key(double[] held) {
        double across = Series.correlation(held, direction[0]);
        double along = Series.correlation(held, direction[1]);
        int key = Math.abs(across) > Math.abs(along) ? (across < 0 ? 2 : 3) : (along < 0 ? 0 : 1);
        return new Role("$" + KEYS.get(key), "a key", Math.max(Math.abs(across), Math.abs(along)));
    }

    private Role bits(double[] held) {
        Role[] keys = {Role.NONE, Role.NONE, Role.NONE, Role.NONE};
        int[] bits = new int[keys.length];
        for (int bit = 1; bit < 1024; bit *= 2) {
            int mask = bit;
            Role role = key(Arrays.stream(held)
                    .map(value -> Double.isNaN(value) ? value : ((int) value & mask) / (double) mask)
                    .toArray());
            int key = KEYS.indexOf(role.template.substring(1));
            if (role.strength > Math.max(LEAST_STRENGTH, keys[key].strength)) {
                keys[key] = role;
                bits[key] = bit;
            }
        }
        String sum = IntStream.range(0, bits.length)
                .filter(key -> bits[key] > 0)
                .mapToObj(key -> KEYS.get(key) + " * " + bits[key])
                .collect(Collectors.joining(" + "));
        double[] strengths = Stream.of(keys)
                .mapToDouble(Role::strength)
                .filter(strength -> strength > 0)
                .toArray();
        return strengths.length < 2
                ? Role.NONE
                : new Role(
                        Arrays.equals(bits, new int[] {1, 2, 4, 8}) ? "$keys" : "$(" + sum + ")",
                        "the keys as bits",
                        Series.quantile(strengths, 1));
    }

    /** One number for each of four directions. A bot sends that of the axis along which it mostly walks. */
    private Role code(double[] held) {
        long[] codes = new long[KEYS.size()];
        double[] strengths = new double[KEYS.size()];
        for (double code : Arrays.stream(Series.present(held)).distinct().toArray()) {
            Role role =
                    key(Arrays.stream(held).map(value -> value == code ? 1 : 0).toArray());
            int key = KEYS.indexOf(role.template.substring(1));
            if (role.strength > strengths[key]) {
                strengths[key] = role.strength;
                codes[key] = (long) code;
            }
        }
        String across = "floor(abs(dx) + 0.3)";
        String template = "$(" + across + " * (left * " + codes[2] + " + (1 - left) * " + codes[3] + ") + (1 - "
                + across + ") * (up * " + codes[0] + " + (1 - up) * " + codes[1] + "))";
        return Series.quantile(strengths, 0) < LEAST_STRENGTH
                ? Role.NONE
                : new Role(template, "the direction's number", Series.quantile(strengths, 1) + 0.05);
    }

    private Role position(double[] held, int axis, boolean whole) {
        double error = Series.quantile(offsets(held, axis, Math::abs), 0.9);
        boolean echoed = error < 0.1 * Series.range(place[axis]) && Series.correlation(held, place[axis]) > 0.97;
        return echoed ? position(axes.get(axis), whole, 1) : Role.NONE;
    }

    /** A place to walk to, as where the mouse points. */
    private Role target(double[] held, int axis) {
        double strength = Series.correlation(offsets(held, axis, Math::signum), direction[axis]);
        double reach = Series.median(offsets(held, axis, Math::abs));
        String name = axes.get(axis);
        // A direction would fit too, for as long as the thing stays near the origin.
        return Series.range(held) < 0.5 * Series.range(place[axis])
                ? Role.NONE
                : new Role(
                        "$(" + name + " + d" + name + " * " + Series.rounded(10 * reach) + ")",
                        "a place to go to",
                        0.8 * strength);
    }

    private double[] offsets(double[] held, int axis, DoubleUnaryOperator change) {
        return IntStream.range(0, held.length)
                .mapToDouble(i -> held[i] - place[axis][i])
                .map(change)
                .toArray();
    }

    private Role component(double[] held, int axis, double largest, boolean whole) {
        double correlation = Series.correlation(held, direction[axis]);
        Number scale = Series.rounded(Math.abs(largest - 1) < 0.05 ? 1 : largest);
        String term = (correlation < 0 ? "-d" : "d") + axes.get(axis) + (scale.doubleValue() == 1 ? "" : " * " + scale);
        String template = whole ? "$(round(" + term + "))" : term.length() == 2 ? "$" + term : "$(" + term + ")";
        return new Role(template, "the direction", Math.abs(correlation));
    }

    /** Games differ in where an angle starts and which way it turns, which makes eight forms of {@code atan2}. */
    private Role angle(double[] held, boolean degrees, boolean unsigned) {
        int[] moving = IntStream.range(0, held.length)
                .filter(i -> Double.isFinite(held[i]) && Math.hypot(direction[0][i], direction[1][i]) > 0)
                .toArray();
        if (moving.length < FEWEST_SAMPLES) {
            return Role.NONE;
        }
        double toRadians = degrees ? Math.PI / 180 : 1;
        IntToDoubleFunction sine = i -> Math.sin(held[i] * toRadians);
        IntToDoubleFunction cosine = i -> Math.cos(held[i] * toRadians);
        Role best = Role.NONE;
        for (int form = 0; form < 8; form++) {
            int sineAxis = 1 - form / 4;
            int sineSign = (form & 1) == 0 ? 1 : -1;
            int cosineSign = (form & 2) == 0 ? 1 : -1;
            IntToDoubleFunction across = i -> sineSign * direction[sineAxis][i];
            IntToDoubleFunction along = i -> cosineSign * direction[1 - sineAxis][i];
            double agreement = mean(
                    moving,
                    i -> sine.applyAsDouble(i) * across.applyAsDouble(i)
                            + cosine.applyAsDouble(i) * along.applyAsDouble(i));
            // Any number that hardly changes agrees, in some form, with a thing that mostly goes one way.
            double byChance =
                    Math.max(0, mean(moving, sine) * mean(moving, across) + mean(moving, cosine) * mean(moving, along));
            double strength = (agreement - byChance) / Math.max(0.1, 1 - byChance);
            if (strength > best.strength) {
                // Half a turn in the arguments and half a turn added give 0 to 360 degrees.
                int flip = unsigned ? -1 : 1;
                String angle =
                        "atan2(" + term(sineAxis, flip * sineSign) + ", " + term(1 - sineAxis, flip * cosineSign) + ")";
                String scaled =
                        angle + (degrees ? " * 57.29578" : "") + (!unsigned ? "" : degrees ? " + 180" : " + 3.141593");
                best = new Role("$(" + scaled + ")", "the heading", strength);
            }
        }
        return best;
    }

    private static double mean(int[] samples, IntToDoubleFunction value) {
        return Arrays.stream(samples).mapToDouble(value).average().orElse(0);
    }

    private String term(int axis, int sign) {
        return (sign < 0 ? "-d" : "d") + axes.get(axis);
    }
}
