package dev.tickwire.conformance.internal.server.cases;

import static dev.tickwire.conformance.internal.messages.Requests.emitTo;
import static dev.tickwire.conformance.internal.messages.Requests.join;
import static dev.tickwire.conformance.internal.watch.RateLimit.RELAY_OVERHEAD;
import static dev.tickwire.conformance.run.Check.testable;
import static dev.tickwire.protocol.Limit.MAX_FRAME_BYTES;
import static dev.tickwire.protocol.Limit.RELAY_BYTES_PER_SEC;
import static dev.tickwire.protocol.Limit.RELAY_BYTE_BURST;
import static dev.tickwire.protocol.Limit.RELAY_MESSAGES_PER_SEC;
import static dev.tickwire.protocol.Limit.RELAY_MESSAGE_BURST;

import dev.tickwire.conformance.internal.server.CaseContext;
import dev.tickwire.conformance.internal.server.Player;
import dev.tickwire.protocol.ServerMessage.NamedMessage;
import dev.tickwire.protocol.ServerMessage.Welcome;
import java.net.InetAddress;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fills the queue of a member that does not read, with messages named m0, m1 and so on. */
final class Backlog {
    private final CaseContext t;
    private final Player host;
    private final Player reader;
    private final String data;
    private final long perGuest;
    private final int total;
    private int sent;
    private boolean readerGone;

    Backlog(CaseContext t, Player host, Player reader, long bytes) {
        this.t = t;
        this.host = host;
        this.reader = reader;
        boolean metered = t.limit(RELAY_BYTES_PER_SEC) > 0 && t.limit(RELAY_BYTE_BURST) > 0;
        long ration = metered ? Math.min(2 << 20, t.limit(RELAY_BYTE_BURST)) : 2 << 20;
        int size = (int) Math.min(Math.min(t.limited(MAX_FRAME_BYTES), 128 << 10), Math.min(ration, bytes) / 4);
        perGuest = Math.min(
                ration / (size + RELAY_OVERHEAD),
                t.limit(RELAY_MESSAGE_BURST) == 0 ? ration : t.limit(RELAY_MESSAGE_BURST));
        testable(size > 256 && bytes / (perGuest * size) <= 64, "the relay limits take too long to fill a queue");
        data = '"' + "x".repeat(size - 128) + '"';
        total = (int) (bytes / size);
    }

    /** Has guests and then the host send until the server says {@code busy}. Returns how many messages it accepted. */
    int fill(Supplier<@Nullable InetAddress> guests, BooleanSupplier enough) {
        fillAsGuests(guests, enough);
        boolean accepted = true;
        while (accepted && isWanted(enough)) {
            accepted = send(host);
        }
        return sent;
    }

    /** Has the reader send the rest to itself, which is in no share. It hears no pong, so the host confirms each message. */
    void fillAsReader(BooleanSupplier gone) {
        double pause = Math.max(
                millisFor(data.length() + 512, t.limit(RELAY_BYTES_PER_SEC)),
                millisFor(3, t.limit(RELAY_MESSAGES_PER_SEC)));
        for (; isWanted(gone); sent++) {
            String name = "m" + sent;
            reader.write(reader.framed(emitTo(reader.id(), name, data)));
            reader.write(reader.framed(emitTo(host.id(), name, "0")));
            host.await(
                    "the reader's " + name,
                    () -> gone.getAsBoolean()
                            || host.inbox()
                                    .any(NamedMessage.class, got -> got.name().equals(name)));
            t.hold(pause);
        }
    }

    /** Allows for a server that rounds its refills down. */
    private static double millisFor(long cost, long perSecond) {
        return perSecond == 0 ? 0 : 1100.0 * cost / perSecond;
    }

    /** Has one fresh member after another send what its buckets pay for, until the server says {@code busy}. */
    private void fillAsGuests(Supplier<@Nullable InetAddress> address, BooleanSupplier enough) {
        for (boolean accepted = true; accepted && isWanted(enough); ) {
            var guest = t.playerAt("sender", address.get());
            guest.send(join(host.roomCode()));
            guest.awaitJoinAnswer();
            accepted = !isBusy(guest);
            if (accepted) {
                guest.expect(Welcome.class);
                for (int i = 0; accepted && i < perGuest && isWanted(enough); i++) {
                    accepted = send(guest);
                }
                guest.leave();
            }
            guest.drop();
        }
    }

    private boolean isWanted(BooleanSupplier enough) {
        return sent < total && !readerGone && !enough.getAsBoolean();
    }

    /** Returns false if the server says {@code busy}. */
    private boolean send(Player sender) {
        sender.send(emitTo(reader.id(), "m" + sent, data));
        sender.sync();
        readerGone = sender.wasRefused("no_such_player");
        if (readerGone) {
            sender.expectError("no_such_player", "emit");
        } else if (isBusy(sender)) {
            return false;
        }
        sent++;
        return true;
    }

    private static boolean isBusy(Player sender) {
        boolean busy = sender.wasRefused("busy");
        if (busy) {
            sender.drainErrors();
        }
        return busy;
    }
}
