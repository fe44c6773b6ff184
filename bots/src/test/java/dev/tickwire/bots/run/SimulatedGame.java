package dev.tickwire.bots.run;

import dev.tickwire.bots.Behaviours;
import dev.tickwire.bots.internal.game.file.codec.Json;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.bots.internal.transport.SimulatedTransport;
import dev.tickwire.reports.load.LoadResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** A small JSON game in simulated time, with the file that describes it. Its fields choose its traits and its faults. */
final class SimulatedGame {
    /** How an input is answered. */
    enum Ack {
        EACH_PLAYER,
        OWN,
        NONE
    }

    /** What becomes of a player for 1.5 s, about every 7 s, before it comes back somewhere else. */
    enum Death {
        NEVER,
        VANISHES,
        LIES_STILL
    }

    /** Gives the position that a viewer is shown of a player, or null to leave the player out. */
    interface Showing {
        double[] of(Avatar viewer, Avatar player);
    }

    final class Avatar {
        final SimulatedTransport.Wire wire;
        final List<double[]> path = new ArrayList<>();
        final Map<Avatar, String> told = new HashMap<>();
        String name = "stranger";
        List<Avatar> room;
        String roomName;
        int id;
        double x = 100 + random.nextInt(20);
        double y = 100 + random.nextInt(20);
        double dx;
        double dy;
        double vx;
        double vy;
        long seq;
        long ackedFrom;
        int deadUntil;

        Avatar(SimulatedTransport.Wire wire) {
            this.wire = wire;
        }

        double[] ticksAgo(int count) {
            return path.get(Math.max(0, path.size() - 1 - count));
        }

        boolean is(String bot) {
            return name.equals(bot);
        }
    }

    private static final double SPEED = 40;

    boolean sendsPositions;
    Ack ack = Ack.EACH_PLAYER;
    boolean showsSelf = true;
    boolean placesPlayers;
    boolean changesOnly;
    boolean walls;
    boolean inertia;
    Death death = Death.NEVER;
    DoubleUnaryOperator rounding = value -> value;
    double range = Double.POSITIVE_INFINITY;
    int strangers;

    /** Whether a stranger takes a leaver's place, and so its id, before the next update. */
    BooleanSupplier refills = () -> false;

    long ackModulus = Long.MAX_VALUE;
    double udpLoss = -1;
    int tickRate = 30;
    String moreYaml = "";
    UnaryOperator<String> editYaml = yaml -> yaml;

    /** Faults start when the trial is over. */
    Showing showing = (viewer, player) -> player.ticksAgo(0);

    Predicate<Avatar> frozen = player -> false;
    BiPredicate<Avatar, Avatar> keepsLeaver = (viewer, leaver) -> false;
    Function<Avatar, Duration> inputDelay = player -> Duration.ZERO;
    BiConsumer<Avatar, Map<?, ?>> onOtherMessage = (player, message) -> {};
    BooleanSupplier paused = () -> false;

    Function<SimulatedRun, LoadResult> script = simulated -> simulated.play(Behaviours.wander());

    final SimulatedRun run = new SimulatedRun();
    private final RandomGenerator random;
    private final Map<String, List<Avatar>> rooms = new LinkedHashMap<>();
    private final Set<Avatar> leavers = new HashSet<>();
    private int tick;

    SimulatedGame(long seed) {
        random = new SplittableRandom(seed);
        run.plan.players(12).roomSize(6).seed(seed);
    }

    /** Tells whether the run is at least so many seconds old. */
    boolean after(double seconds) {
        return run.startedAt != 0 && run.transport.nanoTime() - run.startedAt >= seconds * 1e9;
    }

    /** Kills the server, which forgets its rooms, and starts it again. Both times are since the run's start. */
    void restart(Duration killedAt, Duration backAt) {
        run.at(killedAt, () -> {
            run.transport.killServer(udpLoss >= 0);
            rooms.clear();
        });
        run.at(backAt, run.transport::restartServer);
    }

    /** Has two players change rooms, each taking the id that the other had. */
    void swapRooms(Avatar one, Avatar other) {
        List<Avatar> room = one.room;
        int id = one.id;
        room.set(room.indexOf(one), other);
        other.room.set(other.room.indexOf(other), one);
        one.room = other.room;
        one.id = other.id;
        other.room = room;
        other.id = id;
        List.of(one, other).forEach(player -> send(player, Map.of("t", "moved", "id", (long) player.id)));
    }

    /** Returns those who are in a room. */
    List<Avatar> players() {
        return rooms.values().stream().flatMap(List::stream).toList();
    }

    LoadResult play(Path folder) {
        try {
            run.plan.dialect(Files.writeString(Files.createTempFile(folder, "game", ".yaml"), editYaml.apply(yaml())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        run.plan.urls(udpLoss < 0 ? "ws://game.test" : "udp://game.test");
        run.transport.every(Duration.ofNanos(RunClock.SECOND / tickRate), this::tick);
        run.transport.listen(wire -> new SimulatedTransport.Peer() {
            private final Avatar player = new Avatar(wire);

            @Override
            public void received(String text) {
                if (random.nextDouble() >= udpLoss) {
                    run.transport.after(inputDelay.apply(player), () -> take(player, (Map<?, ?>) Json.read(text)));
                }
            }

            @Override
            public void closed() {
                if (udpLoss < 0) {
                    remove(player);
                }
            }
        });
        return script.apply(run);
    }

    private String yaml() {
        String rule = "players: players, id: id, pos: [x, y]"
                + (ack == Ack.EACH_PLAYER ? ", ack: seq" : ack == Ack.OWN ? ", ownAck: ack" : "")
                + (Double.isFinite(range) ? ", range: " + range : "");
        return """
                rate: 30
                tickRate: %d
                join:
                  - send: {t: join, name: $name%s}
                    resend: 250ms
                    until: {t: welcome}
                    save: {me: id, x: x, y: y}
                input: {t: move, seq: $seq, %s}
                state: {match: {t: state}, %s, partial: %s}
                left: {match: {t: left}, id: id}
                replies:
                  - {match: {t: respawn}, save: {x: x, y: y}}
                  - {match: {t: moved}, save: {me: id}}
                leave:
                  - send: {t: bye}
                %s
                """.formatted(
                        tickRate,
                        placesPlayers ? "" : ", room: $room",
                        sendsPositions ? "x: $x, y: $y" : "up: $up, down: $down, left: $left, right: $right",
                        rule,
                        changesOnly,
                        moreYaml);
    }

    private void take(Avatar player, Map<?, ?> message) {
        switch ((String) message.get("t")) {
            case "join" -> {
                if (player.room == null) {
                    player.name = (String) message.get("name");
                    enter(player, placesPlayers ? roomWithSpace() : (String) message.get("room"));
                }
                send(player, Map.of("t", "welcome", "id", (long) player.id, "x", player.x, "y", player.y));
            }
            case "move" -> move(player, message);
            case "bye" -> remove(player);
            default -> onOtherMessage.accept(player, message);
        }
    }

    private String roomWithSpace() {
        return rooms.entrySet().stream()
                .filter(room -> room.getValue().size() < 6 + strangers)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("room " + rooms.size());
    }

    /** Ids start at 0 in each room, and the lowest free one is used again. */
    private void enter(Avatar player, String name) {
        if (rooms.putIfAbsent(name, new ArrayList<>()) == null) {
            // Not as many in each room, so that a stranger here has the id of a bot there.
            IntStream.range(0, rooms.size() % 2 * strangers).forEach(stranger -> enter(new Avatar(null), name));
        }
        player.room = rooms.get(name);
        player.roomName = name;
        while (player.room.stream().anyMatch(other -> other.id == player.id)) {
            player.id++;
        }
        player.path.add(new double[] {player.x, player.y});
        player.room.add(player);
    }

    private void move(Avatar player, Map<?, ?> input) {
        if ((Long) input.get("seq") <= player.seq) {
            return;
        }
        player.seq = (Long) input.get("seq");
        if (!sendsPositions) {
            player.dx = key(input, "right") - key(input, "left");
            player.dy = key(input, "down") - key(input, "up");
        } else if (canMove(player)) {
            player.x = ((Number) input.get("x")).doubleValue();
            player.y = ((Number) input.get("y")).doubleValue();
        }
    }

    private void remove(Avatar player) {
        if (player.room != null && player.room.stream().anyMatch(viewer -> keepsLeaver.test(viewer, player))) {
            leavers.add(player);
        } else if (player.room != null) {
            boolean left = player.room.remove(player);
            if (left && refills.getAsBoolean()) {
                enter(new Avatar(null), player.roomName);
            }
        }
    }

    private void tick() {
        tick++;
        if (paused.getAsBoolean()) {
            return;
        }
        for (List<Avatar> room : rooms.values()) {
            room.forEach(this::advance);
            room.stream()
                    .filter(viewer -> viewer.wire != null && !leavers.contains(viewer))
                    .forEach(this::update);
        }
    }

    private void advance(Avatar player) {
        if (player.wire == null && random.nextInt(20) == 0) {
            player.dx = random.nextInt(3) - 1;
            player.dy = random.nextInt(3) - 1;
        }
        if (death != Death.NEVER
                && after(0)
                && !leavers.contains(player)
                && player.deadUntil < tick
                && random.nextInt(7 * tickRate) == 0) {
            player.deadUntil = tick + tickRate * 3 / 2;
        } else if (player.deadUntil == tick) {
            player.x = 500 + random.nextInt(5000);
            player.y = 500 + random.nextInt(5000);
            send(player, Map.of("t", "respawn", "x", player.x, "y", player.y));
        }
        if (canMove(player)) {
            player.vx += (player.dx * SPEED - player.vx) * (inertia ? 0.2 : 1);
            player.vy += (player.dy * SPEED - player.vy) * (inertia ? 0.2 : 1);
            player.x += player.vx / tickRate;
            player.y += player.vy / tickRate;
        }
        if (walls) {
            player.x = Math.max(100, Math.min(120, player.x));
            player.y = Math.max(100, Math.min(120, player.y));
        }
        player.path.add(new double[] {player.x, player.y});
    }

    private void update(Avatar viewer) {
        List<Object> players = new ArrayList<>();
        Set<Avatar> gone = new HashSet<>(viewer.told.keySet());
        for (Avatar player : viewer.room) {
            double[] at = after(0) ? showing.of(viewer, player) : player.ticksAgo(0);
            boolean absent = (death == Death.VANISHES && tick < player.deadUntil)
                    || (leavers.contains(player) && !keepsLeaver.test(viewer, player));
            if (at == null || absent || (player.equals(viewer) && !showsSelf)) {
                continue;
            }
            gone.remove(player);
            Map<String, Object> entry = Map.of(
                    "id",
                    (long) player.id,
                    "x",
                    rounding.applyAsDouble(at[0]),
                    "y",
                    rounding.applyAsDouble(at[1]),
                    "seq",
                    ack == Ack.EACH_PLAYER ? (player.seq - player.ackedFrom) % ackModulus : 0L);
            boolean near = Math.hypot(player.x - viewer.x, player.y - viewer.y) <= range;
            if (near && (!entry.toString().equals(viewer.told.put(player, entry.toString())) || !changesOnly)) {
                players.add(entry);
            }
        }
        for (Avatar player : gone) {
            viewer.told.remove(player);
            if (changesOnly) {
                send(viewer, Map.of("t", "left", "id", (long) player.id));
            }
        }
        if (!changesOnly || !players.isEmpty()) {
            send(viewer, Map.of("t", "state", "ack", viewer.seq, "players", players));
        }
    }

    void send(Avatar player, Object message) {
        if (player.wire != null && random.nextDouble() >= udpLoss) {
            player.wire.send(new String(Json.write(message), StandardCharsets.UTF_8));
        }
    }

    private boolean canMove(Avatar player) {
        return tick >= player.deadUntil && !frozen.test(player);
    }

    private static int key(Map<?, ?> input, String name) {
        return input.get(name).equals(true) ? 1 : 0;
    }
}
