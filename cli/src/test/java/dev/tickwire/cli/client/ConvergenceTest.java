package dev.tickwire.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tickwire.client.Pose;
import dev.tickwire.client.Room;
import dev.tickwire.client.RoomOptions;
import dev.tickwire.client.SharedObjects;
import dev.tickwire.client.TickwireClient;
import dev.tickwire.client.World;
import dev.tickwire.protocol.Anim;
import dev.tickwire.protocol.Cell;
import dev.tickwire.protocol.ChunkData;
import dev.tickwire.protocol.Limit;
import dev.tickwire.protocol.Member;
import dev.tickwire.protocol.ObjectInfo;
import dev.tickwire.protocol.PlayerPose;
import dev.tickwire.protocol.Quat;
import dev.tickwire.protocol.ServerMessage;
import dev.tickwire.protocol.Vec3;
import dev.tickwire.protocol.Wire;
import dev.tickwire.server.TickwireServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Members on every wire join, leave, drop, move, edit and fight over objects without waiting for each other. However
 * their messages cross, each view must end equal to the server's.
 */
class ConvergenceTest {
    private static final int MEMBERS = 12;
    private static final int ROUNDS = 60;
    private static final int STEPS_PER_ROUND = 50;
    private static final List<String> CODES = List.of("#RELAY", "#WORLD");

    /** The chunks around the origin, where the members stay so that their edits collide. */
    private static final List<Cell> CELLS = List.of(new Cell(0, 0), new Cell(-1, 0), new Cell(0, -1), new Cell(-1, -1));

    private final List<TickwireClient> clients = new ArrayList<>();
    private final Map<String, Integer> told = new ConcurrentHashMap<>();
    private final Semaphore roundTrips = new Semaphore(0);
    private TickwireServer server;
    private Random random;

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void everyViewEndsEqualToTheServers(long seed) throws Exception {
        random = new Random(seed);
        // A few seconds' traffic stands for minutes of play, so the rates are lifted; the client reads that from
        // hello_ok.
        server = TickwireServer.builder()
                .port(0)
                .trust("127.0.0.0/8")
                .limit(Limit.LOBBY_PER_SEC, 0)
                .limit(Limit.MESSAGES_PER_SEC, 0)
                .start();
        IntStream.range(0, MEMBERS).forEach(member -> clients.add(connect(member)));

        for (int round = 0; round < ROUNDS; round++) {
            for (int step = 0; step < STEPS_PER_ROUND; step++) {
                act(random.nextInt(MEMBERS));
            }
            awaitRoundTrips();
        }
        IntStream.range(0, MEMBERS).forEach(member -> join(clients.get(member), member % 2 == 0));
        awaitRoundTrips();
        clients.forEach(client -> client.room().flatMap(Room::world).ifPresent(world -> world.wantChunks(CELLS)));

        await().pollInterval(Duration.ofMillis(200))
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(this::assertConverged);
        assertThat(told)
                .as("what the run exercised")
                .containsKeys(
                        "player_leave", "host_changed", "object_owner", "object_despawn", "block_update", "rejected")
                .doesNotContainKey("closed");
    }

    @Tag("proof")
    @ParameterizedTest
    @ValueSource(longs = {11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30})
    void alsoWithTwentyMoreSeeds(long seed) throws Exception {
        everyViewEndsEqualToTheServers(seed);
    }

    @AfterEach
    void stop() {
        clients.forEach(TickwireClient::close);
        server.close();
    }

    private TickwireClient connect(int member) {
        Wire wire = List.of(Wire.values()).get(member % 3);
        return TickwireClient.to(server.url(wire))
                .wire(wire)
                .name("member " + member)
                .handlersOn(Runnable::run)
                .build()
                .on(ServerMessage.class, message -> count(message.typeName()))
                .on(ServerMessage.RoomList.class, list -> roundTrips.release())
                .onEditResult(result -> count(result.rejected() == null ? "accepted" : "rejected"))
                .onClosed(closed -> count("closed"))
                .connect();
    }

    private void count(String what) {
        told.merge(what, 1, Integer::sum);
    }

    private void awaitRoundTrips() throws InterruptedException {
        clients.forEach(TickwireClient::listRooms);
        assertThat(roundTrips.tryAcquire(MEMBERS, 60, TimeUnit.SECONDS))
                .as("answers, after %s", told)
                .isTrue();
    }

    private void act(int member) {
        TickwireClient client = clients.get(member);
        Room room = client.room().orElse(null);
        // Each step has dice of its own, so that how one went does not shift the others.
        Random dice = new Random(random.nextLong());
        int roll = dice.nextInt(200);
        if (roll == 0) {
            client.close();
            clients.set(member, connect(member));
        } else if (room == null || roll < 4) {
            client.leaveRoom();
            join(client, dice.nextBoolean());
        } else if (roll < 30) {
            room.move(Pose.at(near(dice)));
        } else if (roll < 110 && room.world().isPresent()) {
            changeWorld(room.world().get(), dice);
        } else {
            changeObjects(room, dice);
        }
    }

    private static void join(TickwireClient client, boolean world) {
        client.createRoom(
                world
                        ? RoomOptions.world().code("#WORLD").seed(7)
                        : RoomOptions.relay().code("#RELAY").migrateHost());
    }

    private static void changeWorld(World world, Random dice) {
        List<Cell> cell = List.of(CELLS.get(dice.nextInt(CELLS.size())));
        switch (dice.nextInt(12)) {
            case 0 -> world.dropChunks(cell);
            case 1, 2 -> world.wantChunks(cell);
            default ->
                world.edit(dice.nextInt(-2, 2), dice.nextInt(200, 203), dice.nextInt(-2, 2), dice.nextInt(3) * 100);
        }
    }

    private static void changeObjects(Room room, Random dice) {
        SharedObjects objects = room.objects();
        List<ObjectInfo> all = objects.all();
        List<ObjectInfo> own =
                all.stream().filter(object -> object.owner() == room.playerId()).toList();
        List<ObjectInfo> choice = own.isEmpty() || dice.nextInt(4) == 0 ? all : own;
        long id = choice.isEmpty() ? 0 : choice.get(dice.nextInt(choice.size())).id();
        List<Member> members = room.players();
        Anim anim = new Anim(List.of("", "open", "shut").get(dice.nextInt(3)), 0, 1, false, false, 0, null, 0);
        switch (dice.nextInt(12)) {
            case 0, 1 ->
                objects.spawn(
                        "key " + dice.nextInt(30),
                        dice.nextBoolean() ? "crate" : null,
                        near(dice),
                        Quat.IDENTITY,
                        anim);
            case 2 -> objects.despawn(id);
            case 3, 4, 5 ->
                objects.assign(id, members.get(dice.nextInt(members.size())).id());
            case 6, 7 -> objects.animate(id, anim);
            default -> objects.move(id, near(dice), new Quat(0, dice.nextInt(2), 0, 1));
        }
    }

    /** Mostly within reach of the edits, which are high above the terrain and its chunks' height. */
    private static Vec3 near(Random dice) {
        return new Vec3(dice.nextFloat(-6, 6), 201, dice.nextFloat(-6, 6));
    }

    private void assertConverged() throws IOException {
        List<Room> rooms =
                clients.stream().flatMap(client -> client.room().stream()).toList();
        assertThat(rooms).hasSize(MEMBERS);
        for (String code : CODES) {
            List<Room> views =
                    rooms.stream().filter(room -> room.code().equals(code)).toList();
            if (!views.isEmpty()) {
                ServerView truth = ServerView.of(server.port(), code, CELLS);
                views.forEach(view -> assertEqual(view, truth));
                assertThat(withoutWitnesses(truth.welcome().players())).hasSameSizeAs(views);
            }
        }
    }

    private static void assertEqual(Room view, ServerView truth) {
        ServerMessage.Welcome welcome = truth.welcome();
        assertThat(view.hostId()).isEqualTo(welcome.hostId());
        assertThat(withoutWitnesses(view.players()))
                .containsExactlyInAnyOrderElementsOf(withoutWitnesses(welcome.players()));
        assertThat(untimed(view.objects().all())).containsExactlyInAnyOrderElementsOf(untimed(welcome.objects()));
        for (PlayerPose pose : welcome.poses()) {
            Optional<Vec3> seen = pose.id() == view.playerId()
                    ? Optional.of(view.position())
                    : view.poseAt(pose.id(), (double) welcome.serverTime()).map(Pose::pos);
            assertThat(seen).as("where %d sees %d", view.playerId(), pose.id()).contains(pose.pos());
        }
        truth.chunks().forEach((cell, blocks) -> {
            Optional<byte[]> held = view.world().orElseThrow().blocks(cell);
            assertThat(held.isPresent())
                    .as("%d holds %s", view.playerId(), cell)
                    .isTrue();
            assertThat(Arrays.mismatch(fullHeight(held.get()), fullHeight(blocks)))
                    .as("first wrong block in %s", cell)
                    .isEqualTo(-1);
        });
    }

    private static List<Member> withoutWitnesses(List<Member> members) {
        return members.stream()
                .filter(member -> !member.name().equals("witness"))
                .toList();
    }

    /** An owner dates its own clip by its estimate of the server's clock. */
    private static List<ObjectInfo> untimed(List<ObjectInfo> objects) {
        return objects.stream()
                .map(it -> new ObjectInfo(
                        it.id(), it.key(), it.template(), it.owner(), it.pos(), it.rot(), it.anim(), null))
                .toList();
    }

    private static byte[] fullHeight(byte[] blocks) {
        return Arrays.copyOf(blocks, ChunkData.MAX_HEIGHT * ChunkData.LAYER);
    }
}
