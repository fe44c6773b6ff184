package dev.tickwire.bots.internal.world;

import dev.tickwire.bots.internal.measure.Findings;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.common.Text;
import dev.tickwire.protocol.Vec3;
import dev.tickwire.reports.result.Figures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out which of our bots are with one bot, tells which of its tracks they are, and checks that none is left out. If the
 * bots chose their rooms, that is known. Otherwise whoever sees this bot is with it, and so is whoever those that it sees see.
 */
final class Company {
    static final long LONGEST_ABSENCE = 2 * RunClock.SECOND;

    /** How often a track must be just where one bot is, and no other with its id, to be taken for that bot. */
    private static final int EVIDENCE = 3;

    private static final int TRACKS_EXAMINED = 4;

    /** An id like this does not come by chance in two rooms. */
    private static final int DISTINCT_LENGTH = 6;

    /** Stands for the time since which a bot is missing, once that has been reported. */
    private static final long REPORTED = RunClock.NEVER;

    private static final int LONGEST_ID_SHOWN = 40;
    private static final int LONGEST_IDS_SHOWN = 160;

    /** A bot that should be in sight, and the one through which that is known. */
    private record Missing(Subject through, long since) {}

    private final World world;
    private final Subject self;
    private final Findings findings;
    private final Map<Object, Track> tracks;
    private final Map<Subject, Missing> missing = new HashMap<>();
    private int checks;

    Company(World world, Subject self, Findings findings) {
        this.world = world;
        this.self = self;
        this.findings = findings;
        tracks = self.view.tracks;
    }

    /** {@code blind} says that the server owes this bot no view at the moment. */
    void check(long now, boolean blind) {
        int identified = 0;
        for (Track track : tracks.values()) {
            if (track.subject != null && whoIs(track, self) == null) {
                bind(track, null, now);
            }
            identified += isUnknown(track) ? 0 : 1;
        }
        if (!world.traits.dealtRooms()) {
            identify(now);
            infer(now);
        } else if (identified != self.visit.room().visits().size() - 1) {
            self.visit.room().visits().forEach(visit -> expect(visit.subject(), self, now));
        }
        missing.entrySet().removeIf(entry -> blind || !isOwed(entry.getKey(), entry.getValue().through, now));
        missing.replaceAll((other, known) -> {
            long absent = now - known.since;
            if (known.since == REPORTED
                    || absent - self.visit.recorder().stalls().since(known.since, now)
                            <= LONGEST_ABSENCE + self.allowance + other.allowance) {
                return known;
            }
            report(other, known.through, absent);
            return new Missing(known.through, REPORTED);
        });
    }

    void lostSightOf(Subject other, long now) {
        missing.computeIfPresent(other, (unused, known) -> known.since == REPORTED ? known : null);
        if (other.leftAt != RunClock.NEVER) {
            world.sawLeaverVanish();
        }
    }

    boolean hasDoubtsFrom(long time) {
        return missing.values().stream().anyMatch(known -> known.since < time);
    }

    /** Tells whether two bots are near enough that each must be shown the other. */
    static boolean inRange(WorldTraits traits, Subject one, Subject other) {
        return inRange(traits, one, other, RunClock.NEVER);
    }

    /** As {@link #inRange(WorldTraits, Subject, Subject)}, at an earlier time. */
    static boolean inRange(WorldTraits traits, Subject one, Subject other, long time) {
        // A little less, since the server's positions are newer than those that the bots know.
        return traits.range() == Double.POSITIVE_INFINITY
                || (!one.truth.isEmpty()
                        && !other.truth.isEmpty()
                        && one.truth.at(time).distanceTo(other.truth.at(time)) <= 0.95 * traits.range());
    }

    private void expect(@Nullable Subject other, Subject through, long now) {
        if (other == null || other.equals(self) || other.leftAt != RunClock.NEVER) {
            return;
        }
        Track track = tracks.get(other.id);
        if (other.id.equals(self.id)) {
            if (world.traits.dealtRooms() && checks++ == 0) {
                findings.violation(
                        WorldRule.UNIQUE_IDS.toString(),
                        self.name + " and " + other.name + " were both given the id " + self.id);
            }
        } else if (track == null) {
            missing.putIfAbsent(other, new Missing(through, now));
        } else if (isUnknown(track)) {
            bind(track, other, now);
        }
    }

    /** Looks through the eyes of one other bot at each check, which in time covers all. */
    private void infer(long now) {
        List<Subject> seen = new ArrayList<>();
        for (Track track : tracks.values()) {
            Subject other = track.subject;
            if (other != null && other.leftAt == RunClock.NEVER && track.inRange) {
                seen.add(other);
                if (!sees(other, self)) {
                    other.unreturnedViewer = self;
                }
            }
        }
        Subject viewer = self.unreturnedViewer;
        if (viewer != null && sees(viewer, self)) {
            expect(viewer, viewer, now);
        }
        if (!seen.isEmpty()) {
            Subject through = seen.get(checks++ % seen.size());
            through.view.tracks.values().forEach(track -> expect(whoIs(track, through), through, now));
        }
    }

    /** Ids may repeat from room to room, and strangers have them too, so an id alone seldom says who a track is. */
    private void identify(long now) {
        List<Track> doubtful = new ArrayList<>();
        for (Track track : tracks.values()) {
            if (!isUnknown(track) || track.key.equals(self.id)) {
                continue;
            }
            List<Subject> candidates = world.withId(track.key);
            track.checksUnknown = candidates.isEmpty() ? 0 : track.checksUnknown + 1;
            if (candidates.size() == 1
                    && (track.key.toString().length() >= DISTINCT_LENGTH
                            || isOnlyExplanation(track, candidates.get(0)))) {
                bind(track, candidates.get(0), now);
            } else if (!candidates.isEmpty() && track.changedAt > track.examinedAt) {
                doubtful.add(track);
            }
        }
        // Those with some evidence come first, and then those that have waited longest.
        doubtful.sort(
                Comparator.comparingInt((Track track) -> -track.evidence).thenComparingLong(track -> track.examinedAt));
        doubtful.stream().limit(TRACKS_EXAMINED).forEach(track -> examine(track, now));
    }

    /**
     * Tells whether a track must be this bot although its positions do not show it, as on a server that shows them wrongly. They see
     * just the same ids, and no two bots share one of those, which would show that another room has them too.
     */
    private boolean isOnlyExplanation(Track track, Subject other) {
        return track.subject == null
                && ((other.truth.isEmpty() && !world.showsSelf().orElse(false) && !world.inputsAreTruth())
                        || track.checksUnknown > 2 * EVIDENCE)
                && idsAround(self).stream().allMatch(id -> world.withId(id).size() <= 1)
                && other.view.tracks.containsKey(self.id)
                && idsAround(self).equals(idsAround(other));
    }

    private static Set<Object> idsAround(Subject bot) {
        Set<Object> ids = new HashSet<>(bot.view.tracks.keySet());
        ids.add(bot.id);
        return ids;
    }

    private void examine(Track track, long now) {
        track.examinedAt = now;
        List<Subject> there = world.withId(track.key).stream()
                .filter(other -> other.truth.leftAt(
                                track.x,
                                track.y,
                                track.z,
                                now - RunClock.SECOND - self.allowance,
                                world.othersGrid,
                                world.inputsAreTruth())
                        >= 0)
                .toList();
        world.othersGrid.add(track.x, track.z);
        Subject likely = there.size() == 1 ? there.get(0) : null;
        track.evidence = likely == null ? 0 : likely.equals(track.likely) ? track.evidence + 1 : 1;
        track.likely = likely;
        if (track.evidence >= EVIDENCE) {
            bind(track, likely, now);
        }
    }

    private boolean isOwed(Subject other, Subject through, long now) {
        boolean together = world.traits.dealtRooms()
                || (through.equals(other) ? sees(other, self) : sees(self, through) && sees(through, other));
        // A server that sends only changes need not mention a player who does not move.
        boolean moves = other.visit.presence().isMoving()
                && (other.truth.isEmpty() || now - other.truth.changedAt() < RunClock.SECOND);
        return together
                && !tracks.containsKey(other.id)
                && other.leftAt == RunClock.NEVER
                && !other.visit.isLeaving()
                && !other.hidden
                && (!other.truth.isEmpty() || world.needsWitnesses() || world.isLearning())
                && (moves || !world.traits.changesOnly())
                && inRange(world.traits, self, other);
    }

    private void report(Subject other, Subject through, long absent) {
        String proof = world.traits.dealtRooms()
                ? "is in its room"
                : through.equals(other)
                        ? "saw " + self.name
                        : "was seen by " + through.name + ", whom " + self.name + " saw";
        Vec3 place = other.truth.isEmpty() ? null : other.truth.at(RunClock.NEVER);
        String shown = tracks.keySet().stream()
                .map(String::valueOf)
                .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                .collect(Collectors.joining(", "));
        findings.violationAbout(
                other.name,
                WorldRule.NOBODY_LEFT_OUT.toString(),
                self.name + " was not shown " + other.name + " (id " + Text.cut(other.id.toString(), LONGEST_ID_SHOWN)
                        + ") for " + Figures.millis(absent / 1e6) + " so far, though " + other.name + " " + proof
                        + (place == null ? "" : " and was at " + world.traits.show(place.x(), place.y(), place.z()))
                        + distanceOf(place)
                        + ". It was shown "
                        + (shown.isEmpty() ? "nobody" : "the ids " + Text.cut(shown, LONGEST_IDS_SHOWN)));
    }

    /** Says whether a missing player may only be too far away. */
    private String distanceOf(@Nullable Vec3 place) {
        if (world.traits.range() != Double.POSITIVE_INFINITY) {
            return ", within range";
        }
        String advice = ". If the server hides far players, give the file a range";
        if (place == null || self.truth.isEmpty()) {
            return advice;
        }
        Vec3 own = self.truth.at(RunClock.NEVER);
        double distance = own.distanceTo(place);
        boolean seesFarther = tracks.values().stream()
                .anyMatch(track -> track.isPlaced()
                        && PositionHistory.length(track.x - own.x(), track.y - own.y(), track.z - own.z()) > distance);
        return ", " + Figures.plain(Math.round(distance * 10) / 10.0) + " away"
                + (seesFarther ? ", nearer than a player who was shown" : advice);
    }

    private void bind(Track track, @Nullable Subject other, long now) {
        Subject before = track.subject;
        if (before != null) {
            self.view.releaseWitness(track, before, now);
        }
        track.boundAt = now;
        track.subject = other;
        track.watchedFrom = RunClock.NEVER;
        track.sample = null;
        track.strikes = 0;
        track.evidence = 0;
        track.checksUnknown = 0;
        track.reported = false;
    }

    /** The id of a bot that has left may have been given to a newcomer. */
    private static boolean isUnknown(Track track) {
        Subject other = track.subject;
        return other == null || other.leftAt != RunClock.NEVER;
    }

    private static boolean sees(Subject viewer, Subject other) {
        Track track = viewer.view.tracks.get(other.id);
        return track != null && other.equals(whoIs(track, viewer));
    }

    /** Returns the bot that a viewer takes a track for, unless either has been given another id or room since. */
    private static @Nullable Subject whoIs(Track track, Subject viewer) {
        Subject other = track.subject;
        return other != null && other.id.equals(track.key) && track.boundAt > Math.max(viewer.movedAt, other.movedAt)
                ? other
                : null;
    }
}
