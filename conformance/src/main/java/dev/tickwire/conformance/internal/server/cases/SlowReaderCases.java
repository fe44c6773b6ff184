package dev.tickwire.conformance.internal.server.cases;

import static dev.tickwire.conformance.internal.messages.Requests.WALK;
import static dev.tickwire.conformance.internal.messages.Requests.at;
import static dev.tickwire.conformance.internal.messages.Requests.chat;
import static dev.tickwire.conformance.internal.messages.Requests.moved;
import static dev.tickwire.conformance.internal.messages.Requests.relay;
import static dev.tickwire.conformance.internal.messages.Requests.update;
import static dev.tickwire.conformance.run.Check.firstOf;
import static dev.tickwire.conformance.run.Check.same;
import static dev.tickwire.conformance.run.Check.testable;
import static dev.tickwire.conformance.run.Check.verify;
import static dev.tickwire.protocol.Limit.MAX_CONNECTIONS_PER_ADDRESS;
import static dev.tickwire.protocol.Limit.MAX_QUEUED_BYTES;
import static dev.tickwire.protocol.Wire.TCP;

import dev.tickwire.conformance.internal.server.CaseContext;
import dev.tickwire.conformance.run.Phase;
import dev.tickwire.conformance.run.Section;
import dev.tickwire.protocol.Patch;
import dev.tickwire.protocol.Protocol;
import dev.tickwire.protocol.Quat;
import dev.tickwire.protocol.ServerMessage.Chat;
import dev.tickwire.protocol.ServerMessage.Disconnect;
import dev.tickwire.protocol.ServerMessage.NamedMessage;
import dev.tickwire.protocol.ServerMessage.PlayerLeave;
import dev.tickwire.protocol.ServerMessage.Snapshot;
import java.net.InetAddress;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** FLOOD-4: a member that does not read. */
final class SlowReaderCases extends Section<CaseContext> {
    /** More than the kernels and a proxy between them hold for one connection. */
    private static final long IN_TRANSIT = 24 << 20;

    SlowReaderCases() {
        super("slow-reader", "relay");

        must("FLOOD-4", "one that catches up has missed no message and knows every pose", in(Phase.QUIET), t -> {
            var ana = t.open(relay());
            var bo = ana.invite("bo");
            long still = ana.own("still", null);
            long crate = ana.own("crate", null);
            bo.moveTo(at(7, 7, 7));
            ana.send(update(new Patch(still, at(8, 8, 8), null, WALK)));
            ana.moveTo(at(1, 1, 1));
            t.clear();
            bo.pauseReading();
            long most = t.limit(MAX_QUEUED_BYTES) == 0 ? 8 << 20 : Math.min(8 << 20, t.limit(MAX_QUEUED_BYTES));
            int sent = new Backlog(t, ana, bo, most * 7 / 8 - 8192).fill(t::address, () -> false);
            ana.send(update(moved(crate, at(4, 5, 6))), chat("while you were away"));
            Snapshot missed = ana.moveTo(at(2, 2, 2));
            t.hold(2 * Protocol.TICK_MILLIS);
            bo.resumeReading();

            for (int i = 0; i < sent; i++) {
                NamedMessage next = bo.expect(NamedMessage.class);
                same("the next message", "m" + i, next.name());
            }
            bo.expect(Chat.class);
            Snapshot caughtUp =
                    bo.expectPose(ana, firstOf("a pose", missed.players()).seq());
            if (caughtUp.tick() != missed.tick()) {
                Set<Long> posed = Set.copyOf(MoveCases.ids(caughtUp.players()));
                same("the poses after a skip", Set.of(ana.id(), bo.id()), posed);
                same(
                        "the objects in full after a skip",
                        Set.of(
                                new Patch(still, at(8, 8, 8), Quat.IDENTITY, WALK),
                                new Patch(crate, at(4, 5, 6), Quat.IDENTITY, null)),
                        Set.copyOf(ObjectCases.patches(caughtUp)));
            }
        });

        must("FLOOD-4 LIVE-3", "one that never reads is closed, and the others go on", in(Phase.QUIET), t -> {
            long limit = t.reachable(MAX_QUEUED_BYTES, 64 << 20);
            var ana = t.open(relay());
            var bo = ana.invite("bo");
            bo.pauseReading();
            BooleanSupplier gone = () -> ana.inbox().all(PlayerLeave.class).contains(new PlayerLeave(bo.id()));
            var backlog = new Backlog(t, ana, bo, limit + IN_TRANSIT);
            backlog.fill(t::address, gone);
            backlog.fillAsReader(gone);
            ana.await("bo's player_leave, past maxQueuedBytes", gone);
            ana.moveTo(at(1, 2, 3));
            bo.resumeReading();
            bo.await("its connection closed", bo::isOver);
            if (bo.inbox().has(Disconnect.class)) {
                bo.expectDisconnect("slow_reader");
            }
        });

        should("FLOOD-4", "one address cannot have another member closed", on(TCP).in(Phase.QUIET), t -> {
            long limit = t.reachable(MAX_QUEUED_BYTES, 64 << 20);
            var ana = t.open(relay());
            var bo = ana.invite("bo");
            testable(t.limit(MAX_CONNECTIONS_PER_ADDRESS) > 0, "this server may trust the suite's addresses");
            t.actsWithin(20_000);
            bo.pauseReading();
            // The host and all guests share an address. Without one of their own, they share the system's.
            InetAddress stranger = t.address() == null ? null : ana.address();
            new Backlog(t, ana, bo, limit + IN_TRANSIT)
                    .fill(
                            () -> stranger,
                            () -> ana.inbox().any(PlayerLeave.class, leave -> leave.playerId() == bo.id()));
            ana.sync();
            verify(
                    !ana.inbox().any(PlayerLeave.class, leave -> leave.playerId() == bo.id()),
                    "error busy for the sender",
                    "player_leave for the reader");
        });
    }
}
