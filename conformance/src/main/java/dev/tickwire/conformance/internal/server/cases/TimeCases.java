package dev.tickwire.conformance.internal.server.cases;

import static dev.tickwire.conformance.internal.messages.Requests.world;
import static dev.tickwire.conformance.internal.server.Time.now;
import static dev.tickwire.conformance.run.Check.conclusive;
import static dev.tickwire.conformance.run.Check.same;
import static dev.tickwire.conformance.run.Check.verify;

import dev.tickwire.conformance.internal.server.CaseContext;
import dev.tickwire.conformance.internal.server.Player;
import dev.tickwire.conformance.run.Section;
import dev.tickwire.protocol.Protocol;
import dev.tickwire.protocol.ServerMessage.WorldTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** TIME-1: the time of day. A day of one second brings a week within reach. */
final class TimeCases extends Section<CaseContext> {
    private static final int NIGHTS_TO_A_BLOOD_MOON = 7;

    /** One of a server's threads may stall unseen by the lag monitor, so being late once is no fault. */
    private static final int HABIT = 2;

    TimeCases() {
        super("time", "world");

        must("TIME-1", "world_time follows each welcome", t -> {
            var ana = t.open(world());
            ana.expect(WorldTime.class);
            var bo = t.player("bo");
            // Waiting for the regular one would take most of a second, and would come as late each time.
            List<Long> delays = new ArrayList<>();
            double start = now();
            for (int stay = 0; stay < 3; stay++) {
                long welcomed = bo.joinRoomOf(ana).tick();
                delays.add(bo.expect(WorldTime.class).tick() - welcomed);
                bo.leave();
            }
            rarelyOver(t, start, 2, delays, "world_time in the tick of the welcome");
        });

        must("TIME-1", "it comes once a second, in a day of 600 s", waits(5), t -> {
            var ana = t.open(world());
            double start = now();
            List<WorldTime> times = collect(t, ana, 600, 4 * Protocol.TICK_RATE);
            List<Long> gaps = IntStream.range(1, times.size())
                    .mapToObj(i -> times.get(i).tick() - times.get(i - 1).tick())
                    .toList();
            rarelyOver(t, start, Protocol.TICK_RATE + 1, gaps, "at most 20 ticks between two");
        });

        must("TIME-1", "it comes when a flag changes", waits(7), t -> {
            // With a day of 3 s, dusk falls between the seconds.
            var ana = t.open(world(7L, 3L));
            double start = now();
            long half = 3 * Protocol.TICK_RATE / 2;
            // A server that stalled may tell the first time late, and the four changes that follow it are judged.
            long first = (ana.expect(WorldTime.class).tick() / half + 1) * half;
            List<WorldTime> times = collect(t, ana, 3, first + 3 * half + 1);
            List<Long> delays = Stream.iterate(first, due -> due + half)
                    .limit(4)
                    .flatMap(due -> times.stream()
                            .map(time -> time.tick() - due)
                            .filter(late -> late >= 0)
                            .limit(1))
                    .toList();
            rarelyOver(t, start, 1, delays, "world_time in each tick in which night changes");
        });

        must("TIME-1", "every seventh night is a blood moon", waits(15), t -> {
            var ana = t.open(world(7L, 1L));
            List<WorldTime> times = collect(t, ana, 1, 2 * NIGHTS_TO_A_BLOOD_MOON * Protocol.TICK_RATE + 15);
            conclusive(times.stream().anyMatch(WorldTime::bloodMoon), "the machine stalled through both blood moons");
        });
    }

    /** Fails if several delays, in ticks, are over a limit by more than the lag explains. */
    private static void rarelyOver(CaseContext t, double since, int limit, List<Long> delays, String expected) {
        double lag = t.lagSince(since) / Protocol.TICK_MILLIS;
        verify(delays.stream().filter(delay -> delay > limit + lag).count() < HABIT, expected, "ticks: " + delays);
        t.doubtPassIf(delays.stream().filter(delay -> delay > limit).count() >= HABIT);
    }

    /** Takes each {@code world_time} up to a tick, and checks it against the tick that it bears. */
    private static List<WorldTime> collect(CaseContext t, Player player, long dayLengthSec, long lastTick) {
        long day = dayLengthSec * Protocol.TICK_RATE;
        double start = now();
        List<WorldTime> times = new ArrayList<>();
        do {
            WorldTime time = player.expect(WorldTime.class);
            long into = time.tick() % day;
            double off = Math.abs(time.dayTime() - (double) into / day);
            verify(Math.min(off, 1 - off) < 1e-5, "dayTime " + (float) into / day, time);
            // In the very tick of dawn or dusk, rounding may put a server on either side.
            if (into % (day / 2) != 0) {
                boolean bloodMoon = into > day / 2 && (time.tick() / day + 1) % NIGHTS_TO_A_BLOOD_MOON == 0;
                same("bloodMoon in tick " + time.tick(), bloodMoon, time.bloodMoon());
            } else {
                long nights = (time.tick() - (into == 0 ? 1 : 0)) / day + 1;
                same(
                        "bloodMoon in tick " + time.tick(),
                        time.night() && nights % NIGHTS_TO_A_BLOOD_MOON == 0,
                        time.bloodMoon());
            }
            verify(
                    now() - start < 2.0 * lastTick * Protocol.TICK_MILLIS + 20_000 + t.lagSince(start),
                    "a tick that rises with the time",
                    time);
            times.add(time);
        } while (times.size() <= HABIT || times.get(times.size() - 1).tick() < lastTick);
        return times;
    }
}
