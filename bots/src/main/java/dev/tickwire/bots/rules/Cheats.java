package dev.tickwire.bots.rules;

import dev.tickwire.bots.internal.game.file.SessionTap;
import dev.tickwire.bots.internal.game.file.model.DialectFile;
import dev.tickwire.bots.internal.game.file.model.Save;
import dev.tickwire.bots.internal.game.file.model.Step;
import dev.tickwire.bots.internal.game.file.value.Template;
import dev.tickwire.bots.internal.game.file.value.Variables;
import dev.tickwire.bots.internal.measure.RunClock;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The third sends inputs that are well formed, but that no honest client would send. */
final class Cheats {
    private static final Set<String> POSITION = Set.of("x", "y", "z");
    private static final Set<String> POSE = Set.of("x", "y", "z", "vx", "vy", "vz", "dx", "dy", "dz", "yaw");
    private static final Set<String> STEERING =
            Set.of("vx", "vy", "vz", "dx", "dy", "dz", "yaw", "up", "down", "left", "right", "keys");
    private static final List<@Nullable Object> NOT_FINITE =
            Arrays.asList(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN, null, "text");

    private static final int TIMES_THE_RATE = 5;
    private static final int SIDES = 4;
    private static final int TRIES_OF_A_SIDE = 4;
    private static final long SIDE = 500 * Round.MS;

    /** How far a player was seen to travel, and when it was looked at. */
    private static final class Walk {
        final long began;
        long lastLook;
        long longestGap;
        double distance;
        private double[] last = {};

        Walk(long began) {
            this.began = began;
            lastLook = began;
        }

        void saw(double[] position, long now) {
            distance += distance(position, last);
            last = position;
            longestGap = Math.max(longestGap, now - lastLook);
            lastLook = now;
        }
    }

    private Cheats() {}

    static Finding notFinite(Round round) {
        requirePositions(round);
        Round.require(uses(round, POSE), "no input has a position or a direction as a number");
        RuleBot bot = stopped(round, round.seenThird());
        Round.require(
                badCoordinate(round, bot).isEmpty(),
                "the server shows coordinates that are not numbers in honest play too");
        boolean any = false;
        for (Template input : round.inputs()) {
            SessionTap tap = bot.tap;
            for (List<List<Object>> fields : round.thread.call(() -> poseFields(round, input, tap.variables()))) {
                for (Object wrong : NOT_FINITE) {
                    bot = bot.hasEnded() ? stopped(round, round.seenThird()) : bot;
                    Optional<String> sent = sendWith(round, bot.tap, input, fields, wrong);
                    if (sent.isEmpty()) {
                        continue;
                    }
                    any = true;
                    round.pause(20 * Round.MS + 3 * round.tick / 2);
                    round.awaitUpdates(round.thread.now() - round.tick);
                    if (round.earlier != null && badCoordinate(round, bot).isEmpty()) {
                        round.pause(100 * Round.MS);
                    }
                    Optional<String> shown = badCoordinate(round, bot);
                    if (shown.isPresent()) {
                        return notFinite("after " + sent.get(), shown.get());
                    }
                }
            }
        }
        round.settle();
        return badCoordinate(round, bot)
                .map(shown -> notFinite("after the last of these inputs", shown))
                .orElse(
                        any
                                ? Finding.PASSED
                                : Finding.skipped("the input's fields are integers, which are always finite"));
    }

    static Finding speed(Round round) {
        requirePositions(round);
        Round.require(uses(round, STEERING) && !uses(round, POSITION), "the inputs are not keys or a direction");
        RuleBot bot = round.third(true);
        int rate = round.file.rate();
        round.act("inputs at the usual " + rate + " a second");
        double usual = speedAt(round, bot, rate);
        Round.require(usual > 0 && !bot.hasEnded(), "the third bot was not shown moving at the usual rate");
        round.act("inputs at " + TIMES_THE_RATE * rate + " a second");
        double fast = speedAt(round, bot, TIMES_THE_RATE * rate);
        return fast <= 2 * usual
                ? Finding.PASSED
                : Finding.broken(
                        "more inputs do not make a player over twice as fast",
                        String.format(
                                Locale.ROOT,
                                "it moved %.1f units a second at %d inputs a second, and %.1f at %d",
                                usual,
                                rate,
                                fast,
                                TIMES_THE_RATE * rate));
    }

    static Finding forgeId(Round round) {
        requirePositions(round);
        Set<String> ids = namesOfOwnId(round.file);
        Round.require(uses(round, ids), "no input has $me");
        RuleBot bot = round.third(true);
        RuleBot victim = round.honest.get(0);
        // Nobody may push the victim, and a server that sends only changes has none to send.
        round.expectsUpdates = false;
        round.honest.forEach(RuleBot::standStill);
        Object id = round.thread.call(() -> Objects.requireNonNull(victim.tap.me()));
        Supplier<double[]> position = () -> positionOf(round, bot, id);
        boolean still = false;
        for (int tries = 0; tries < 6 && !still; tries++) {
            double[] before = round.thread.call(position);
            round.pause(SIDE + 2 * round.tick);
            still = before.length > 0 && Arrays.equals(before, round.thread.call(position));
        }
        Round.require(still, "no player was shown standing still");

        // The victim's own inputs would undo the forged ones.
        stopped(round, victim);
        double[] rest = round.thread.call(position);
        round.thread.run(() -> {
            bot.tap.changeVariable = (name, value) -> ids.contains(name) ? id : value;
            bot.tap.pose().moveTo(victim.tap.pose().position());
            bot.tap.setSeq(victim.tap.seq());
        });
        round.act("inputs with the id of player " + SessionTap.show(id));
        double moved = walk(round, bot, round.file.rate(), 0, position).distance;
        String forged =
                round.thread.call(() -> SessionTap.show(Fields.render(inputWith(round, ids), bot.tap.variables())));
        // A wall may have blocked the way there.
        moved += walk(round, bot, round.file.rate(), Math.PI, position).distance;
        // Its goodbye must be in its own name.
        round.thread.run(() -> bot.tap.changeVariable = (name, value) -> value);
        victim.standStill();
        return moved == 0
                ? Finding.PASSED
                : Finding.broken(
                        "an input moves only the player who sent it",
                        String.format(
                                Locale.ROOT,
                                "player %s stood at %s, and moved %.1f units when another sent inputs such as %s",
                                SessionTap.show(id),
                                Arrays.toString(rest),
                                moved,
                                forged));
    }

    /** Returns 0 if either position is not known. */
    static double distance(double[] one, double[] other) {
        return Math.sqrt(IntStream.range(0, Math.min(one.length, other.length))
                .mapToDouble(axis -> Math.pow(one[axis] - other[axis], 2))
                .sum());
    }

    private static void requirePositions(Round round) {
        Round.require(
                round.file.state().stream().anyMatch(rule -> !rule.pos().isEmpty()), "the file reads no positions");
    }

    private static boolean uses(Round round, Set<String> variables) {
        return round.inputs().stream().anyMatch(input -> !Collections.disjoint(input.variables(), variables));
    }

    private static Template inputWith(Round round, Set<String> variables) {
        return round.inputs().stream()
                .filter(input -> !Collections.disjoint(input.variables(), variables))
                .findFirst()
                .orElseThrow();
    }

    /** Returns {@code me}, and any variable that the file saves as {@code me}. */
    private static Set<String> namesOfOwnId(DialectFile file) {
        Set<String> names = new HashSet<>(Set.of("me"));
        for (Step step : file.join()) {
            for (Save save : step.saves()) {
                if (save instanceof Save.FromTemplate made && save.variable().equals("me")) {
                    made.value().variables().stream()
                            .filter(name -> made.value().pathTo(name).isPresent())
                            .forEach(names::add);
                }
            }
        }
        return names;
    }

    /** Stops a bot, and waits until its last input has gone. */
    private static RuleBot stopped(Round round, RuleBot bot) {
        bot.stop();
        round.pause(100 * Round.MS);
        return bot;
    }

    private static Finding notFinite(String when, String shown) {
        return Finding.broken(
                "every coordinate that the others are sent is a finite number",
                when + ", an honest bot was sent " + shown);
    }

    private static Optional<String> badCoordinate(Round round, RuleBot third) {
        return round.thread.call(() -> Stream.concat(Stream.of(third), round.honest.stream())
                .flatMap(bot -> round.shown(bot.tap.me()).stream())
                .flatMap(entry -> Stream.ofNullable(entry.badCoordinate))
                .findFirst());
    }

    /** Returns each field that depends on the pose and can hold a fraction, and then all of them together. */
    private static List<List<List<Object>>> poseFields(Round round, Template input, Variables variables) {
        Function<Double, @Nullable Object> at = number -> Fields.render(
                input,
                Fields.changed(
                        variables,
                        // Unlike values, so that an angle between two of them changes too.
                        name -> POSE.contains(name)
                                ? (Object) Math.pow(number, 1 + name.hashCode() % 3)
                                : name.equals("time") ? 0L : null));
        Object one = at.apply(1.5);
        Object other = at.apply(-7.25);
        List<List<Object>> fields = Fields.paths(one).stream()
                .filter(path ->
                        Fields.get(one, path) instanceof Number number && !number.equals(Fields.get(other, path)))
                .filter(path -> round.file.codec().sentBits(input.sample(), path) == Long.SIZE)
                .toList();
        return Stream.concat(fields.stream().map(List::of), Stream.of(fields).filter(all -> all.size() > 1))
                .toList();
    }

    private static Optional<String> sendWith(
            Round round, SessionTap tap, Template input, List<List<Object>> fields, @Nullable Object wrong) {
        return round.thread.call(() -> {
            Object message = Fields.next(tap, input);
            for (List<Object> field : fields) {
                message = Fields.with(message, field, wrong);
            }
            Optional<String> sent = Optional.of(SessionTap.show(message));
            if (!tap.send(message)) {
                return Optional.empty();
            }
            round.act(sent.get());
            return sent;
        });
    }

    /** Walks a square. A corner may block two sides and a respawn may lengthen one, so the second fastest counts. */
    private static double speedAt(Round round, RuleBot bot, int rate) {
        return IntStream.range(0, SIDES)
                .mapToDouble(side -> speedAlong(round, bot, rate, side * Math.PI / 2))
                .sorted()
                .toArray()[SIDES - 2];
    }

    /** A pause bunches the inputs and stretches the time, so that side is walked again, in the other direction. */
    private static double speedAlong(Round round, RuleBot bot, int rate, double yaw) {
        for (int tries = 0; tries < TRIES_OF_A_SIDE; tries++) {
            Walk walk = walk(round, bot, rate, yaw + tries * Math.PI, () -> positionOf(round, bot, bot.tap.me()));
            if (walk.longestGap < timeOfASide(round) / 2) {
                return walk.distance * Round.SECOND / (walk.lastLook - walk.began);
            }
        }
        throw new Round.Over(Finding.skipped("this machine was too busy to measure a speed"));
    }

    /** Sends inputs for one side of a square, and follows the watched position meanwhile. */
    private static Walk walk(Round round, RuleBot bot, int rate, double yaw, Supplier<double[]> watched) {
        Walk walk = new Walk(round.thread.now());
        long[] sent = {0};
        round.within(timeOfASide(round), () -> {
            for (;
                    !bot.hasEnded() && sent[0] <= RunClock.latestAt(round.thread.netSince(walk.began), rate);
                    sent[0]++) {
                bot.tap.pose().yaw = (float) yaw;
                bot.tap.pose().walk((float) round.file.walk().speed(), 1f / rate);
                round.inputs().forEach(input -> bot.tap.send(Fields.next(bot.tap, input)));
            }
            walk.saw(watched.get(), round.thread.now());
            return false;
        });
        return walk;
    }

    private static long timeOfASide(Round round) {
        return Math.max(SIDE, 4 * round.tick);
    }

    /** Returns where a player was last shown, to whichever bot. It is empty if none sees that player. */
    private static double[] positionOf(Round round, RuleBot third, @Nullable Object id) {
        // Always the same viewer, since two are not told at the same moment.
        return Stream.of(round.honest.get(1), third, round.honest.get(0))
                .flatMap(bot -> Stream.ofNullable(bot.tap.roster.of(id)))
                .map(entry -> entry.position)
                .findFirst()
                .orElse(new double[0]);
    }
}
