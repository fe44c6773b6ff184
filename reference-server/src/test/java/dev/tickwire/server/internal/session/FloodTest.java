package dev.tickwire.server.internal.session;

import static dev.tickwire.server.internal.sim.Messages.LIST;
import static dev.tickwire.server.internal.sim.Messages.PING;
import static dev.tickwire.server.internal.sim.Messages.UPRIGHT;
import static dev.tickwire.server.internal.sim.Messages.ZERO;
import static dev.tickwire.server.internal.sim.Messages.bulk;
import static dev.tickwire.server.internal.sim.Messages.emit;
import static dev.tickwire.server.internal.sim.Messages.input;
import static dev.tickwire.server.internal.sim.Messages.join;
import static dev.tickwire.server.internal.sim.Messages.room;
import static dev.tickwire.server.internal.sim.Messages.spawn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.protocol.ClientMessage;
import dev.tickwire.protocol.Encoding;
import dev.tickwire.protocol.Limit;
import dev.tickwire.protocol.ObjectPose;
import dev.tickwire.protocol.PlayerPose;
import dev.tickwire.protocol.ServerMessage;
import dev.tickwire.protocol.Wire;
import dev.tickwire.protocol.support.Codec;
import dev.tickwire.server.internal.core.Counter;
import dev.tickwire.server.internal.sim.Rule;
import dev.tickwire.server.internal.sim.SimClient;
import dev.tickwire.server.internal.sim.Simulation;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FloodTest {
    /** An untrusted sender would be refused before a queue is full. */
    private static final String EVERYBODY = "10.0.0.0/8";

    private static final ClientMessage PONG = new ClientMessage.Pong(0);

    private final Simulation sim = new Simulation();

    private static ClientMessage[] times(int count, ClientMessage message) {
        return Collections.nCopies(count, message).toArray(ClientMessage[]::new);
    }

    @Test
    @Rule("FLOOD-1")
    void theMessageBucketStartsFullAndRefillsAtItsRate() {
        SimClient ana = sim.player("ana").send(times(120, PONG));
        sim.advance(100);
        ana.send(times(12, PONG)).expectNothing();
        assertThat(ana.send(PONG).expectDisconnect("flood").retryAfterMs()).isNull();
    }

    @Test
    @Rule("FLOOD-1")
    void theByteBucketCountsPayloads() {
        byte[] largePong = new byte[256 * 1024];
        largePong[0] = 2;
        SimClient ana = sim.connect(Wire.TCP).hello("ana");
        for (int i = 0; i < 8; i++) {
            ana.sendPayload(largePong).expectNothing();
        }
        assertThat(ana.send(PONG).expectDisconnect("flood").reason()).contains("bytesPerSec");
    }

    @Test
    @Rule("FLOOD-2")
    void relayedMessagesHaveBucketsOfTheirOwn() {
        Simulation tight = new Simulation(options -> options.limit(Limit.RELAY_MESSAGE_BURST, 500));
        SimClient ana = tight.members(room(), "ana").get(0);
        ana.send(times(250, emit(null, "1"))).send(times(250, new ClientMessage.ObjectUpdate(List.of())));
        ana.send(PING).expect(ServerMessage.Pong.class);
        ana.send(new ClientMessage.Admit(1, true, null)).expectDisconnect("flood");
    }

    @Test
    @Rule("FLOOD-2")
    void aLargeRoomMultipliesTheCostOfBroadcastsAlone() {
        ClientMessage toAll = emit(null, "1");
        ClientMessage toOne = emit(2L, "1");
        int cost = Codec.CLIENT.encode(Encoding.BINARY, toAll).length + 64;
        Simulation tight = new Simulation(options -> options.limit(Limit.RELAY_BYTE_BURST, 4L * cost + 1));
        List<SimClient> members = tight.members(
                room().maxPlayers(17), Collections.nCopies(17, "ana").toArray(String[]::new));
        SimClient onTcp = members.get(0);

        onTcp.send(toAll, toOne).expectNothing();
        assertThat(onTcp.send(toAll).expectError("busy").request()).isEqualTo("emit");
        assertThat(members.get(1).drain()).hasSize(2);
        onTcp.send(toAll).expectDisconnect("flood");
    }

    @Test
    @Rule("FLOOD-3")
    void inputsThatArriveTogetherAfterAStallAreNoFlood() {
        SimClient ana = sim.members(room(), "ana").get(0);
        sim.advance(8000);
        ana.send(LongStream.rangeClosed(1, 160).mapToObj(seq -> input(seq, 0)).toArray(ClientMessage[]::new));
        sim.advance(50);
        assertThat(ana.expect(ServerMessage.Snapshot.class).players().get(0).seq())
                .isEqualTo(160);
    }

    @Test
    @Rule("FLOOD-3")
    void aStallEarnsTenSecondsAtMost() {
        SimClient ana = sim.player("ana");
        sim.advance(25_000);
        ana.drain();
        ana.send(times(1200, PONG)).expectNothing();
        ana.send(PONG).expectDisconnect("flood");
    }

    @Test
    @Rule("FLOOD-3")
    void aConnectionThatKeepsRelayingHasNotStalled() {
        SimClient ana = sim.members(room(), "ana").get(0);
        for (int i = 0; i < 50; i++) {
            sim.advance(100);
            ana.send(emit(null, "1"));
        }
        ana.send(times(121, PONG)).expectDisconnect("flood");
    }

    @Test
    @Rule("FLOOD-4")
    void aSlowReaderMissesOnlySnapshotsAndThenGetsEverythingEvenInAStillRoom() {
        List<SimClient> members = sim.members(room(), "ana", "slow", "cy");
        SimClient ana = members.get(0).send(spawn("door", null));
        SimClient slow = members.get(1);
        slow.drain();
        slow.stopReading();
        ana.send(bulk(20_000));
        members.get(2).send(input(9, 3));
        for (int seq = 1; seq <= 10; seq++) {
            ana.send(input(seq, seq), emit(null, String.valueOf(seq)));
            sim.advance(50);
        }
        sim.advance(1000);
        ana.drain();

        slow.resumeReading();
        sim.advance(50);
        assertThat(slow.all(ServerMessage.NamedMessage.class)).hasSize(11);
        var everything = slow.expect(ServerMessage.Snapshot.class);
        assertThat(everything.players()).extracting(PlayerPose::seq).containsExactly(10L, 9L);
        assertThat(everything.objects()).containsExactly(new ObjectPose(1, 255, ZERO, UPRIGHT, null));
        sim.advance(1000);
        slow.expectNothing();
        ana.expectNothing();
        assertThat(sim.counters().get(Counter.QUEUED_BYTES)).isZero();
    }

    @Test
    @Rule({"FLOOD-4", "LIVE-3"})
    void aMemberThatSendsButNeverReadsIsClosedAtItsLimitWhileTheOthersKeep20Hz() {
        Simulation tight = new Simulation(options -> options.trust(EVERYBODY).limit(Limit.MAX_QUEUED_BYTES, 1_000_000));
        List<SimClient> members = tight.members(room(), "ana", "deaf");
        SimClient ana = members.get(0);
        SimClient deaf = members.get(1);
        deaf.stopReading();
        for (int tick = 1; tick <= 40; tick++) {
            deaf.send(input(tick, 0));
            ana.send(input(tick, 0), bulk(49_000));
            tight.advance(50);
            assertThat(ana.all(ServerMessage.Snapshot.class)).hasSize(1);
            assertThat(ana.all(ServerMessage.PlayerLeave.class)).hasSize(tick == 21 ? 1 : 0);
        }
        deaf.resumeReading();
        assertThat(deaf.all(ServerMessage.NamedMessage.class)).hasSize(1);
        assertThat(deaf.expectDisconnect("slow_reader").retryAfterMs()).isPositive();
    }

    @Test
    @Rule("FLOOD-4")
    void pastTheSumOfAllQueuesTheLongestIsClosed() {
        Simulation tight = new Simulation(options -> options.trust(EVERYBODY).maxTotalQueued(500_000));
        List<SimClient> members = tight.members(room(), "ana", "short", "long");
        members.get(2).stopReading();
        members.get(0).send(bulk(200_000));
        members.get(1).stopReading();
        members.get(0).send(bulk(100_000)).expectNothing();
        members.get(0)
                .send(bulk(100_000))
                .expect(new ServerMessage.PlayerLeave(3))
                .expectNothing();
        assertThat(tight.counters().get(Counter.QUEUED_BYTES)).isBetween(200_000L, 201_000L);

        members.get(1).drop();
        assertThat(tight.counters().get(Counter.QUEUED_BYTES)).isZero();
    }

    @Test
    @Rule("FLOOD-4")
    void theSumCountsEveryWorkerAndTheOneThatHoldsMostPays() {
        Simulation tight = new Simulation(options -> options.trust(EVERYBODY).maxTotalQueued(500_000));
        List<SimClient> heavy = tight.members(room(), "ana", "long");
        List<SimClient> light = tight.members(room(), "bo", "short");
        heavy.get(1).stopReading();
        light.get(1).stopReading();
        heavy.get(0).send(bulk(200_000), bulk(200_000)).expectNothing();
        light.get(0).send(bulk(200_000)).expectNothing();
        heavy.get(0).send(bulk(1)).expect(new ServerMessage.PlayerLeave(2));
    }

    @Test
    @Rule("FLOOD-4")
    void aBurstPastTheLimitsHarmsNobodyWhoReads() {
        Simulation tight = new Simulation(
                options -> options.limit(Limit.MAX_QUEUED_BYTES, 1000).maxTotalQueued(1000));
        List<SimClient> members = tight.members(room(), "ana", "bo");
        members.get(0).send(times(10, bulk(200_000)));
        assertThat(members.get(1).drain()).hasSize(10).hasOnlyElementsOfType(ServerMessage.NamedMessage.class);
    }

    @Test
    @Rule("FLOOD-5")
    void lobbyRequestsPastTheirBucketAreBusy() {
        SimClient ana = sim.player("ana").send(times(20, LIST));
        assertThat(ana.all(ServerMessage.RoomList.class)).hasSize(20);
        for (ClientMessage request : List.of(LIST, room().create(), join("#A"))) {
            assertThat(ana.send(request).expectError("busy").request()).isEqualTo(request.typeName());
        }
        sim.advance(200);
        ana.send(room().create()).expect(ServerMessage.Welcome.class);
    }
}
