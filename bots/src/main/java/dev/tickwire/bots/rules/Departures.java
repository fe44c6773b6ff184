package dev.tickwire.bots.rules;

import dev.tickwire.bots.internal.game.file.Roster;
import dev.tickwire.bots.internal.game.file.SessionTap;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.bots.internal.world.Sightings;
import dev.tickwire.common.Durations;
import dev.tickwire.common.NoVerdictException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The third goes, and the honest bots must stop seeing it. */
final class Departures {
    private static final Duration SILENCE = Duration.ofSeconds(60);
    private static final double NEAR_THE_EDGE = 0.9;

    private Departures() {}

    static Finding leave(Round round) {
        Round.require(!round.udp || !round.file.leave().isEmpty(), "the game is on UDP, and the file has no leave");
        return depart(round, "left", round.file.linger(), bot -> {
            bot.leave();
            round.within(RunClock.NEVER, bot::hasEnded);
        });
    }

    static Finding reset(Round round) {
        Round.require(!round.udp, "over UDP a reset is silence, which --slow tests");
        return depart(round, "reset its connection", round.file.linger(), bot -> round.thread.run(bot.tap::reset));
    }

    static Finding fallSilent(Round round) {
        Finding found = depart(round, "fell silent", SILENCE, bot -> {
            bot.stop();
            // A bot on UDP that hears nothing would give up and say goodbye.
            round.thread.run(round.udp ? bot.tap::reset : () -> bot.tap.socket().setReading(false));
        });
        round.certain = true;
        return found;
    }

    private static Finding depart(Round round, String how, Duration allowed, Consumer<RuleBot> go) {
        Round.require(
                !round.file.left().isEmpty()
                        || round.file.state().stream().anyMatch(rule -> rule.readsPlayers() && !rule.partial()),
                "the file has neither `left` nor a state rule that lists all players");
        RuleBot bot = round.seenThird();
        Object id = round.thread.call(() -> Objects.requireNonNull(bot.tap.me()));
        List<String> unread = new ArrayList<>();
        round.thread.run(() -> round.honest.forEach(honest -> honest.tap.onUnmatched = message -> {
            if (unread.isEmpty() && mentions(message, id)) {
                unread.add(SessionTap.show(message));
            }
        }));
        round.act("the third bot " + how);
        go.accept(bot);
        long deadline = round.thread.now() + allowed.toNanos();
        // A server that removes the player just in time needs a moment to say so.
        long grace = Round.SECOND / 2 + 2 * round.tick;
        long wentAt = round.thread.now();
        AtomicBoolean far = new AtomicBoolean();
        boolean inTime = round.within(allowed.toNanos() + grace, () -> {
            boolean gone = round.shown(id).isEmpty();
            if (!gone) {
                // One that vanishes at once has been removed, however far it was.
                far.set(round.thread.netSince(wentAt) > Round.SECOND && isLeavingRange(round, id));
            }
            return gone;
        });
        Finding found = Finding.PASSED;
        if (!inTime) {
            round.settle();
            // A goodbye in a datagram may have been lost.
            round.certain = !round.udp;
            found = round.thread.call(() -> judgeLate(round, id, how, allowed, deadline, unread));
        }
        if (found.equals(Finding.PASSED)) {
            Round.require(!far.get(), "after it " + how + ", the third bot went out of the honest bots' range");
            // Time in which the bots were paused is not counted, but the server may have needed it.
            round.doubtful |= round.thread.now() > deadline + grace + Round.SECOND;
        }
        return found;
    }

    private static Finding judgeLate(
            Round round, Object id, String how, Duration allowed, long deadline, List<String> unread) {
        List<Roster.Entry> shown = round.shown(id);
        if (shown.isEmpty()) {
            return Finding.PASSED;
        } else if (shown.stream().noneMatch(entry -> entry.shownAt > deadline)) {
            if (round.file.left().isEmpty()) {
                return Finding.skipped("no list of all players came after the third bot " + how);
            } else if (!unread.isEmpty()) {
                throw new NoVerdictException("`left` did not take the third bot away, but no rule took " + unread.get(0)
                        + ", which has its id. Check `left` in the file");
            }
        }
        String time = Durations.format(allowed);
        return Finding.broken(
                "a player who has gone is no longer shown after " + time,
                "the honest bots still saw player " + SessionTap.show(id) + " more than " + time + " after it " + how);
    }

    /** Whether the server may be about to hide a player from both honest bots, for being far away. */
    private static boolean isLeavingRange(Round round, Object id) {
        double range = round.file.state().stream()
                .flatMapToDouble(rule -> rule.range().stream())
                .min()
                .orElse(Double.POSITIVE_INFINITY);
        return round.honest.stream().allMatch(bot -> {
            Roster.Entry own = bot.tap.roster.of(bot.tap.me());
            Roster.Entry other = bot.tap.roster.of(id);
            return other == null
                    || (own != null && Cheats.distance(own.position, other.position) > NEAR_THE_EDGE * range);
        });
    }

    private static boolean mentions(@Nullable Object message, Object id) {
        return Fields.paths(message).stream()
                .flatMap(path -> Stream.ofNullable(Fields.get(message, path)))
                .anyMatch(field -> (field instanceof String || field instanceof Number)
                        && Sightings.key(field).equals(Sightings.key(id)));
    }
}
