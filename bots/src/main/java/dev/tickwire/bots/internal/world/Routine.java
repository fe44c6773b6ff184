package dev.tickwire.bots.internal.world;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Spares a view the work of updates that bring no news: they come in time, and show the same players moving or standing as the
 * one before. The tracks then get only the latest of them, when they are needed.
 */
final class Routine {
    /** The tracks that must see every update, since they time inputs. */
    Track[] watched = new Track[0];

    int watchedCount;

    private @Nullable Sightings latest;

    /** Who moves in each update; null if there is no routine. */
    private @Nullable BitSet moving;

    private int skipped;

    /** Tells whether an update keeps to the routine. If so, only the {@link #watched} tracks must see it. */
    boolean takes(Sightings shown, boolean inTime) {
        if (!inTime || moving == null || latest == null || !moving.equals(shown.movedSince(latest))) {
            return false;
        }
        latest = shown;
        skipped++;
        return true;
    }

    void watch(Track track, int index) {
        if (watchedCount == watched.length) {
            watched = Arrays.copyOf(watched, 2 * watchedCount + 1);
        }
        watched[watchedCount++] = track;
        track.listedAt = index;
    }

    /** Notes an update that all tracks have seen. {@code calm} says that the next may be skipped, if it is like this one. */
    void begin(Sightings shown, boolean calm) {
        moving = calm && latest != null ? shown.movedSince(latest) : null;
        latest = shown;
    }

    /** Brings the tracks, in the order in which the updates list them, up to the latest update, which came at {@code heardAt}. */
    void catchUp(Track[] listed, long heardAt) {
        for (int index = 0; skipped > 0 && latest != null && moving != null && index < latest.count; index++) {
            Track track = listed[index];
            if (track.seenAt != heardAt) {
                track.seenAt = heardAt;
                track.sightings += skipped;
            }
            if (moving.get(index)) {
                track.moveTo(
                        latest.places[3 * index], latest.places[3 * index + 1], latest.places[3 * index + 2], heardAt);
            }
        }
        skipped = 0;
    }

    /** As {@link #catchUp}, and all tracks must see the next update. */
    void end(Track[] listed, long heardAt) {
        catchUp(listed, heardAt);
        moving = null;
        watchedCount = 0;
    }
}
