package dev.tickwire.server.internal.room;

import dev.tickwire.protocol.ServerMessage;
import dev.tickwire.server.internal.core.Outbox;
import dev.tickwire.server.internal.core.Outgoing;
import dev.tickwire.server.internal.core.Timer;
import dev.tickwire.server.internal.core.Worker;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sends messages to a room's members. They may wait, to share one write to each member (WIRE-7): on a busy worker for the
 * tick, and in a large room for a short gap after the last write.
 */
final class Broadcasts {
    private static final int MEMBERS_PER_GAP_MS = 40;
    private static final int LONGEST_GAP_MS = 6;
    private static final int MEMBERS_PER_CHANGE_WAIT_MS = 4;

    private final List<Player> players;
    private final Worker worker;
    private final Ticker ticker;
    private final Timer gapEnd = new Timer(this::flush);

    /** Who caused what waits, with null for the server itself. */
    private final Set<@Nullable Outbox> heldFor = new HashSet<>();

    private long flushedAt;

    Broadcasts(List<Player> players, Worker worker, Ticker ticker) {
        this.players = players;
        this.worker = worker;
        this.ticker = ticker;
    }

    void send(ServerMessage message) {
        sendTo(reader -> true, message, 0);
    }

    /** Sends a change of the world to the others. The larger the room, the more of these go with the tick, as poses do. */
    void sendChange(Player except, ServerMessage message) {
        sendTo(reader -> reader != except, message, players.size() / MEMBERS_PER_CHANGE_WAIT_MS);
    }

    /** Sends to the others, and refuses the sender if any has no space left for its address (FLOOD-4). */
    void relay(Player sender, ServerMessage message) {
        if (sendTo(reader -> reader != sender && FairShare.reaches(sender, reader), message, 0) < players.size() - 1) {
            throw FairShare.busy();
        }
    }

    private int sendTo(Predicate<Player> readers, ServerMessage message, int mayWaitMs) {
        Outgoing shared = new Outgoing(message);
        boolean hold = ticker.isDueWithin(Math.max(mayWaitMs, worker.holdMillis()));
        int gap = Math.min(players.size() / MEMBERS_PER_GAP_MS, LONGEST_GAP_MS);
        if (!hold && gap > 0) {
            hold = true;
            worker.timers().set(gapEnd, flushedAt + gap);
        }
        if (hold) {
            heldFor.add(worker.sender());
        }
        int reached = 0;
        for (Player player : players) {
            if (readers.test(player)) {
                reached++;
                if (hold) {
                    player.outbox.hold(shared.frame(player.wire()));
                } else {
                    player.outbox.send(shared);
                }
            }
        }
        return reached;
    }

    /** Writes what waits, if this member may have caused some of it. */
    void flushFor(Player member) {
        if (heldFor.contains(member.outbox) || heldFor.contains(null)) {
            flush();
        }
    }

    void flush() {
        if (!heldFor.isEmpty()) {
            heldFor.clear();
            flushedAt = worker.now();
            worker.timers().cancel(gapEnd);
            players.forEach(player -> player.outbox.flushAtEndOfRound());
        }
    }
}
