package dev.tickwire.server.internal.world;

import static dev.tickwire.server.internal.sim.Messages.LEAVE;
import static dev.tickwire.server.internal.sim.Messages.chat;
import static dev.tickwire.server.internal.sim.Messages.emit;
import static dev.tickwire.server.internal.sim.Messages.join;
import static dev.tickwire.server.internal.sim.Messages.room;
import static dev.tickwire.server.internal.sim.Messages.spawn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.protocol.ClientMessage;
import dev.tickwire.protocol.ClientMessage.BlockEdit;
import dev.tickwire.protocol.Limit;
import dev.tickwire.protocol.ServerMessage.BlockAck;
import dev.tickwire.protocol.ServerMessage.ChatSystem;
import dev.tickwire.protocol.ServerMessage.Disconnect;
import dev.tickwire.protocol.ServerMessage.ErrorReply;
import dev.tickwire.protocol.ServerMessage.NamedMessage;
import dev.tickwire.protocol.ServerMessage.ObjectSpawn;
import dev.tickwire.protocol.ServerMessage.Welcome;
import dev.tickwire.protocol.Vec3;
import dev.tickwire.server.internal.admission.Quota;
import dev.tickwire.server.internal.sim.Rule;
import dev.tickwire.server.internal.sim.SimClient;
import dev.tickwire.server.internal.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One address takes all that it can, and others still play, create and build. */
class FairSharesTest {
    private static final String GREEDY = "192.0.2.1";

    private WorldFixture world = start(List.of());
    private Simulation sim = world.sim;

    private static WorldFixture start(List<WorldStore.SavedWorld> saved) {
        return new WorldFixture(
                EditBudget.of(1_000, 2_000_000),
                options -> options.limit(Limit.LOBBY_PER_SEC, 0).maxTotalQueued(64 << 20),
                saved);
    }

    private SimClient greedy() {
        return sim.connect(GREEDY).hello("greedy");
    }

    private static List<String> errors(SimClient client) {
        return client.all(ErrorReply.class).stream().map(ErrorReply::code).toList();
    }

    /** Places a block high above this x, and returns why it was rejected, if it was. */
    private String build(SimClient client, int x, int z, int block) {
        world.move(client, new Vec3(x, 200, z)).send(new BlockEdit(1, x, 200, z, block));
        world.endWrites(true);
        return client.all(BlockAck.class).get(0).rejected();
    }

    @Test
    @Rule({"ROOM-3", "ROOM-4"})
    void savedRoomsAreSharedOutAndNoJoinWithoutACodeLandsInOne() {
        SimClient greedy = greedy();
        for (int i = 0; i < 40; i++) {
            greedy.send(room().persistent().listed().maxPlayers(1 + i).create(), LEAVE);
        }
        List<String> made = greedy.all(Welcome.class).stream()
                .map(welcome -> welcome.room().code())
                .toList();

        assertThat(made).hasSize(32);
        assertThat(errors(greedy)).contains("room_limit");
        sim.player("ana").send(room().persistent().create()).expect(Welcome.class);
        assertThat(sim.player("bo").send(join(null)).code()).isNotIn(made);
    }

    @Test
    @Rule("ROOM-4")
    void aJoinWithoutACodePrefersARoomOfTheUsualSize() {
        greedy().send(room().world().listed().maxPlayers(2).create());
        SimClient ana = sim.player("ana").send(room().world().listed().create());

        assertThat(sim.player("bo").send(join(null)).code()).isEqualTo(ana.code());
    }

    @Test
    @Rule("OBJ-2")
    void objectsLeftInEmptyRoomsStayChargedUntilTheRoomGoes() {
        SimClient greedy = greedy();
        int spawned = 0;
        for (int visit = 0; visit < 64; visit++) {
            greedy.send(room().code("#R" + visit / 8).persistent().create());
            greedy.send(spawns(visit)).send(LEAVE);
            spawned += greedy.all(ObjectSpawn.class).size();
        }

        assertThat(spawned).isEqualTo(32_768 / 9 + 1);
        assertThat(errors(sim.player("ana").send(room().create(), spawn("door", null))))
                .isEmpty();

        greedy.send(join("#R0"), chat("/discard"), join("#R7")).drain();
        assertThat(errors(greedy.send(spawns(99)))).isEmpty();
    }

    @Test
    @Rule("OBJ-2")
    void aGuestLeavesHalfOfARoomsObjectsToTheOthers() {
        SimClient ana = world.open();
        SimClient greedy = greedy();
        for (int visit = 0; visit < 8; visit++) {
            greedy.send(join(ana.code())).send(spawns(visit)).send(LEAVE);
        }

        assertThat(ana.all(ObjectSpawn.class)).hasSize(256);
        assertThat(errors(ana.send(spawn("door", null)))).isEmpty();
    }

    private static ClientMessage[] spawns(int batch) {
        return IntStream.range(0, 64)
                .mapToObj(i -> spawn(batch + "/" + i, null))
                .toArray(ClientMessage[]::new);
    }

    @Test
    @Rule("BLOCK-2")
    void scatteredEditsSpendOnlyTheirAuthorsShareOfMemory() {
        SimClient greedy = greedy().send(room().persistent().create());
        for (int chunk = 0; chunk < 1_000; chunk++) {
            assertThat(build(greedy, chunk * 16, 0, 5)).isNull();
        }
        SimClient ana = world.open();
        greedy.send(LEAVE, join(ana.code()));
        int more = 0;
        while (build(greedy, more * 16, 0, 5) == null) {
            more++;
        }

        assertThat(1_000 + more).isBetween(1_300, 2_000_000 / 9 / 170 + 1);
        assertThat(build(ana, 0, 16, 5)).isNull();
        for (int chunk = 0; chunk < 3; chunk++) {
            assertThat(build(ana, chunk * 16, 0, 0))
                    .as("anyone can remove them")
                    .isNull();
        }
        assertThat(build(greedy, 0, 32, 5))
                .as("which frees their author's share")
                .isNull();
    }

    @Test
    @Rule({"ROOM-3", "BLOCK-2"})
    void aRestartGivesTheGreedyNoMoreAndLeavesTheOthersTheirShare() {
        SimClient greedy = greedy();
        for (int made = 0; made < 32; made++) {
            greedy.send(room().code("#R" + made).persistent().create());
            int chunk = 0;
            while (build(greedy, chunk * 16, 0, 5) == null) {
                chunk++;
            }
            greedy.send(LEAVE);
        }

        world = start(world.written());
        sim = world.sim;

        assertThat(errors(greedy().send(room().persistent().create()))).containsExactly("room_limit");
        assertThat(build(greedy().send(join("#R31")), 0, 16, 5)).isEqualTo("storage");
        assertThat(build(sim.player("ana").send(room().persistent().create()), 0, 16, 5))
                .isNull();
    }

    @Test
    @Rule("BLOCK-2")
    void aGuestLeavesAsManyOfARoomsEditsAsItHolds() {
        SimClient ana = world.open();
        SimClient greedy = greedy().send(join(ana.code()));
        int built = 0;
        while (build(greedy, built, 0, 5) == null) {
            built++;
        }

        assertThat(built).isEqualTo(500);
        assertThat(build(ana, 0, 1, 5)).isNull();
    }

    @Test
    void editsReadFromTheStoreAreChargedToTheirAuthorsAndAllComeBack() {
        var edits = new Edits();
        var random = new Random(5);
        var memory = new Quota(1 << 30, 8);
        for (int step = 0; step < 5_000; step++) {
            if (step == 1_000) {
                edits.chargeTo(memory);
            }
            edits.set(random.nextInt(200) * 3, 9, 0, random.nextBoolean() ? 5 : ChunkEdits.UNEDITED, random.nextInt(2));
        }

        assertThat(memory.held(0) + memory.held(1)).isEqualTo(edits.bytes());
        assertThat(edits.cellsOf(0) + edits.cellsOf(1)).isEqualTo(edits.size());
        edits.release();
        assertThat(List.of(memory.held(0), memory.held(1))).containsOnly(0L);
    }

    @Test
    @Rule("BLOCK-4")
    void madeUpKeysPushOutOnlyTheirOwnAddresssPlayers() {
        var sky = new Vec3(0, 200, 0);
        world.move(sim.player("ana", "key").send(room().code("#A").persistent().create()), sky)
                .drop();
        for (int key = 0; key < 300; key++) {
            sim.connect(GREEDY)
                    .send(new ClientMessage.Hello(1, "cy", "key " + key, null), join("#A"))
                    .drop();
        }

        assertThat(world.writes.stream().flatMap(write -> write.forgotten().stream()))
                .hasSize(300 - 256);
        assertThat(WorldFixture.spawn(sim.player("ana", "key").send(join("#A"))))
                .isEqualTo(sky);
    }

    @Test
    @Rule("BLOCK-4")
    void onlyItsMakerCanDiscardARoomAloneAndSoon() {
        SimClient maker = greedy().send(room().code("#A").persistent().create());
        SimClient bo = sim.player("bo").send(join("#A"));
        maker.send(chat("/discard"), LEAVE, room().code("#B").persistent().create());
        bo.send(chat("/discard"), LEAVE);
        maker.send(chat("/discard"), join("#A"));
        sim.advance(600_000);
        maker.send(chat("/discard"));

        assertThat(world.deleted).containsExactly("#B");
        assertThat(maker.all(ChatSystem.class)).extracting(ChatSystem::code).containsExactly("usage", "usage");
        assertThat(errors(bo.send(join("#B")))).containsExactly("room_not_found");
    }

    /** Two connections of one address send four bursts of 3.4 MB, to one member or to all. Returns the second. */
    private SimClient swamp(SimClient reader, Long to) {
        SimClient sender = null;
        for (int i = 0; i < 4; i++) {
            sender = i < 2 || sender == null ? greedy().send(join(reader.code())) : sender;
            sim.advance(4_000);
            for (int message = 0; message < 17; message++) {
                sender.send(emit(to, '"' + "x".repeat(200_000) + '"'));
            }
        }
        return sender;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Rule("FLOOD-4")
    void whoeverSwampsAReaderIsRefusedAndTheReaderStays(boolean directed) {
        List<SimClient> members = sim.members(room(), "host", "ana", "bo");
        SimClient ana = members.get(1);
        ana.stopReading();

        SimClient sender = swamp(ana, directed ? Long.valueOf(ana.id()) : null);

        assertThat(errors(sender)).isNotEmpty().containsOnly("busy");
        assertThat(errors(sender.send(chat("hi"), spawn("a", null)))).containsExactly("busy", "busy");
        assertThat(errors(greedy().send(join(ana.code())))).containsExactly("busy");
        assertThat(members.get(2).all(NamedMessage.class)).hasSize(directed ? 0 : 68);
        assertThat(errors(members.get(2).send(emit(ana.id(), "7")))).isEmpty();
        ana.resumeReading();
        assertThat(ana.all(Disconnect.class)).isEmpty();
        assertThat(ana.all(NamedMessage.class))
                .last()
                .extracting(message -> message.data().text())
                .isEqualTo("7");
        assertThat(errors(sender.send(emit(ana.id(), "8"))))
                .as("once it has caught up")
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Rule("FLOOD-4")
    void aHostThatSwampsAMemberIsRefusedButStillRunsItsRoom(boolean directed) {
        List<SimClient> members = sim.members(room(), "host", "ana", "bo");
        SimClient host = members.get(0);
        SimClient ana = members.get(1);
        ana.stopReading();
        for (int message = 0; message < 68; message++) {
            host.send(emit(directed ? Long.valueOf(ana.id()) : null, '"' + "x".repeat(200_000) + '"'));
            sim.advance(250);
        }

        assertThat(errors(host)).hasSize(68 - 21).containsOnly("busy");
        assertThat(members.get(2).all(NamedMessage.class)).hasSize(directed ? 0 : 68);
        assertThat(errors(host.send(chat("hi"), spawn("a", null)))).isEmpty();
        ana.resumeReading();
        assertThat(ana.all(ObjectSpawn.class)).hasSize(1);
        assertThat(sim.counters().disconnects()).isEmpty();
    }

    @Test
    @Rule("FLOOD-4")
    void aHostCannotSwampAMemberWithObjectsEither() {
        var small = new Simulation(options -> options.limit(Limit.MAX_QUEUED_BYTES, 100_000));
        List<SimClient> members = small.members(room(), "host", "ana");
        members.get(1).stopReading();
        for (int id = 1; id <= 2_000; id++) {
            members.get(0).send(spawn("x".repeat(128), null), new ClientMessage.ObjectDespawn(id));
        }

        assertThat(errors(members.get(0))).contains("busy");
        assertThat(small.counters().disconnects()).isEmpty();
    }

    @Test
    @Rule("FLOOD-4")
    void aMemberThatNeverReadsCannotHoldUpSendersForGood() {
        SimClient ana = sim.members(room(), "host", "ana").get(1);
        ana.stopReading();
        SimClient sender = swamp(ana, ana.id());

        sim.advance(30_000);
        sender.send(chat("refused")).drain();

        assertThat(errors(sender.send(chat("heard")))).isEmpty();
        assertThat(sim.counters().disconnects()).containsEntry("slow_reader", 1L);
    }

    @Test
    @Rule("FLOOD-4")
    void whenAllQueuesAreTooLongTheAddressWithMostQueuedPays() {
        var small = new Simulation(options -> options.maxTotalQueued(2_000_000));
        List<SimClient> readers = new ArrayList<>();
        for (int i = 0; i < 17; i++) {
            SimClient reader = small.connect(i == 0 ? "10.9.9.9" : GREEDY)
                    .hello("reader")
                    .send(room().code("#R" + i % 8).create());
            reader.stopReading();
            reader.send(emit(reader.id(), '"' + "x".repeat(i == 0 ? 250_000 : 200_000) + '"'));
            readers.add(reader);
        }
        readers.get(0).resumeReading();

        assertThat(small.counters().disconnects()).containsKey("slow_reader");
        assertThat(readers.get(0).all(Disconnect.class)).isEmpty();
    }

    @Test
    @Rule("WIRE-6")
    void anAddressKeepsOnlySoManyEndedConnectionsOpen() {
        List<SimClient> refused = Stream.generate(() -> sim.connect(GREEDY).send(LEAVE))
                .limit(260)
                .toList();

        assertThat(refused).filteredOn(SimClient::isClosed).hasSize(4);
        refused.get(259).expect(Disconnect.class);
        assertThat(sim.connect().send(LEAVE).isClosed()).isFalse();
    }
}
