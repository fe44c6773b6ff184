package dev.tickwire.server.internal.world;

import static dev.tickwire.server.internal.sim.Messages.join;
import static dev.tickwire.server.internal.sim.Messages.room;

import dev.tickwire.protocol.Cell;
import dev.tickwire.protocol.ChunkData;
import dev.tickwire.protocol.ClientMessage;
import dev.tickwire.protocol.Limit;
import dev.tickwire.protocol.ServerMessage;
import dev.tickwire.protocol.Vec3;
import dev.tickwire.protocol.WorldSetup;
import dev.tickwire.server.internal.sim.SimClient;
import dev.tickwire.server.internal.sim.Simulation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A simulated server with worlds, whose chunk builders and disk a test can hold up. */
final class WorldFixture implements WorldStore {
    static final long SEED = 7;
    static final String CODE = "#WORLD";
    static final int MAX_EDITS = 100;

    final Simulation sim;
    final Queue<Runnable> heldBuilds = new ArrayDeque<>();
    final List<Changes> writes = new ArrayList<>();
    private final Queue<CompletableFuture<Void>> commits = new ArrayDeque<>();
    final List<String> deleted = new ArrayList<>();
    final EditBudget budget;
    boolean holdBuilds;
    private final List<SavedWorld> saved;
    private long seq;

    WorldFixture() {
        this(options -> {});
    }

    WorldFixture(Consumer<Simulation.Options> changes) {
        this(EditBudget.of(MAX_EDITS), changes);
    }

    WorldFixture(EditBudget budget, Consumer<Simulation.Options> changes) {
        this(budget, changes, List.of());
    }

    WorldFixture(EditBudget budget, Consumer<Simulation.Options> changes, List<SavedWorld> saved) {
        this.budget = budget;
        this.saved = saved;
        var worlds = new VoxelWorlds(this::build, budget, this);
        sim = new Simulation(options -> changes.accept(options.worlds(worlds)
                .limit(Limit.PING_AFTER_MS, 0)
                .limit(Limit.IDLE_TIMEOUT_MS, 0)
                .limit(Limit.MESSAGES_PER_SEC, 0)));
    }

    private void build(Runnable task) {
        if (holdBuilds) {
            heldBuilds.add(task);
        } else {
            sim.background().execute(task);
        }
    }

    @Override
    public List<SavedWorld> saved() {
        return saved;
    }

    /** What a store would now give to the next server, but for the players' places. */
    List<SavedWorld> written() {
        Map<String, SavedWorld> worlds = new LinkedHashMap<>();
        for (Changes write : writes) {
            Edits edits = worlds.computeIfAbsent(
                            write.room().settings().code(),
                            code -> new SavedWorld(write.room(), new Edits(), List.of()))
                    .edits();
            write.cells()
                    .forEach(cell -> edits.set(
                            cell.x(),
                            cell.y(),
                            cell.z(),
                            cell.natural() ? ChunkEdits.UNEDITED : cell.block(),
                            cell.author()));
        }
        return List.copyOf(worlds.values());
    }

    @Override
    public CompletableFuture<Void> write(Changes changes) {
        var commit = new CompletableFuture<Void>();
        writes.add(changes);
        commits.add(commit);
        return commit;
    }

    @Override
    public CompletableFuture<Void> delete(String code) {
        deleted.add(code);
        return CompletableFuture.completedFuture(null);
    }

    /** Ends the writes that are under way, but not those that their end sets off. */
    void endWrites(boolean saved) {
        while (!commits.isEmpty()) {
            if (saved) {
                commits.remove().complete(null);
            } else {
                commits.remove().completeExceptionally(new IllegalStateException("the disk is full"));
            }
        }
        sim.settle();
    }

    SimClient open() {
        return open(sim.player("ana"), new WorldSetup(SEED, null, null, null));
    }

    SimClient open(SimClient opener, WorldSetup setup) {
        return opener.send(room().code(CODE).world(setup).create());
    }

    SimClient enter(String name) {
        return sim.player(name).send(join(CODE));
    }

    SimClient move(SimClient client, Vec3 to) {
        return client.send(new ClientMessage.Input(++seq, to, Vec3.ZERO, 0, 0, 0));
    }

    /** Steps onto the ground just outside the safe area. */
    Vec3 leaveTheSpawn(SimClient player) {
        Vec3 from = spawn(player);
        int ground = new Terrain(player.welcome().world().seed())
                .column((int) Math.floor(from.x()) + 5, (int) Math.floor(from.z()))
                .ground();
        var to = new Vec3(from.x() + 5, ground + 2.62f, from.z());
        move(player, to);
        return to;
    }

    long lastSeq() {
        return seq;
    }

    /** The block as a chunk that is fetched afresh has it. */
    int blockInChunk(SimClient client, int x, int y, int z) {
        List<Cell> cell = List.of(Cell.containing(x, z));
        client.send(new ClientMessage.ChunkForget(cell), new ClientMessage.ChunkRequest(cell));
        sim.advance(50);
        return block(client.all(ServerMessage.Chunk.class).get(0), x, y, z);
    }

    static int block(ServerMessage.Chunk chunk, int x, int y, int z) {
        return y >= chunk.height()
                ? 0
                : ChunkData.inflate(chunk.height(), chunk.data())[ChunkData.index(x, y, z)] & 0xFF;
    }

    static Vec3 spawn(SimClient client) {
        return client.welcome().world().spawn();
    }

    static Vec3 plus(Vec3 from, float dx, float dy, float dz) {
        return new Vec3(from.x() + dx, from.y() + dy, from.z() + dz);
    }
}
