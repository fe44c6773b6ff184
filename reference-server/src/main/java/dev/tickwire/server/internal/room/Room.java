package dev.tickwire.server.internal.room;

import dev.tickwire.protocol.ClientMessage;
import dev.tickwire.protocol.Member;
import dev.tickwire.protocol.RoomInfo;
import dev.tickwire.protocol.ServerMessage;
import dev.tickwire.protocol.Vec3;
import dev.tickwire.protocol.WorldInfo;
import dev.tickwire.protocol.WorldSetup;
import dev.tickwire.server.internal.admission.Origin;
import dev.tickwire.server.internal.core.Counter;
import dev.tickwire.server.internal.core.Observer;
import dev.tickwire.server.internal.core.Refusal;
import dev.tickwire.server.internal.core.Worker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A room's members and host (section 4). It belongs to one worker; only {@link #info} and the settings are shared. */
public final class Room {
    /** The opener of a relay room, or the server in a world room (ROOM-6). */
    private static final long FIRST_HOST = 1;

    private static final Vec3 RELAY_SPAWN = new Vec3(0, 0, 0);

    private final RoomSettings settings;
    private final Worker worker;
    final Observer observer;
    private final Rooms directory;
    private final Ticker ticker;
    private final Creation creation;
    final Broadcasts broadcasts;
    private final List<Player> players = new ArrayList<>();
    private final List<Player> playersView = Collections.unmodifiableList(players);
    private final Approvals approvals = new Approvals(this);
    private final SharedObjects objects;
    private final Snapshots snapshots;
    private @Nullable World world;
    private @Nullable RoomHost game;
    private long hostId = FIRST_HOST;
    private long lastId;
    private boolean open = true;
    private boolean changed;
    private volatile int size;

    Room(RoomSettings settings, Creation creation, Worker worker, int phase, Rooms directory) {
        this.settings = settings;
        this.worker = worker;
        this.creation = creation;
        this.observer = directory.observer;
        this.directory = directory;
        this.ticker = new Ticker(worker, phase, this::runTick);
        this.broadcasts = new Broadcasts(players, worker, ticker);
        this.objects = new SharedObjects(this, directory.objectQuota);
        this.snapshots = new Snapshots(this, players, objects);
    }

    void openWorld(Worlds worlds, WorldSetup setup, @Nullable Function<Room, RoomHost> hosted) {
        lastId = FIRST_HOST;
        world = worlds.open(this, setup);
        game = hosted == null ? null : hosted.apply(this);
    }

    public RoomSettings settings() {
        return settings;
    }

    public Creation creation() {
        return creation;
    }

    /** Whether a join without a code may land here (ROOM-4). */
    boolean isPublic() {
        return isWorld() && settings.listed() && !settings.persistent();
    }

    /** Whether a member is held to a share of the room's own caps. Its maker is not, unless strangers are sent here. */
    public boolean limitsShareOf(Player player) {
        return player.account() != Origin.NO_ACCOUNT && (player.account() != creation.maker() || isPublic());
    }

    /** Whether the room would close, and send its other members away, if this one left (ROOM-9). */
    public boolean endsWith(Player player) {
        return player.id() == hostId && !settings.migrateHost();
    }

    public RoomInfo info() {
        return new RoomInfo(settings.code(), settings.name(), isWorld(), size, settings.maxPlayers());
    }

    public Worker worker() {
        return worker;
    }

    public @Nullable World world() {
        return world;
    }

    public boolean isOpen() {
        return open;
    }

    public int size() {
        return size;
    }

    /** The members, in the order of their ids. */
    public List<Player> players() {
        return playersView;
    }

    public @Nullable Player player(long id) {
        int low = 0;
        int high = players.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (players.get(middle).id() < id) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < players.size() && players.get(low).id() == id ? players.get(low) : null;
    }

    public long tick() {
        return ticker.tickAt(serverTime());
    }

    public long serverTime() {
        return worker.now();
    }

    boolean isWorld() {
        return world != null;
    }

    public long hostId() {
        return hostId;
    }

    @Nullable
    RoomHost game() {
        return game;
    }

    Player existingPlayer(long id) {
        Player player = player(id);
        if (player == null) {
            throw new Refusal("no_such_player", "There is no player " + id + " in this room.");
        }
        return player;
    }

    /** Whether a joiner with this key would find a place, counting that of a member with the same key, whom it replaces (BLOCK-4). */
    public boolean hasPlaceFor(@Nullable String key) {
        return players.size() + approvals.size() < settings.maxPlayers() || memberWithKey(key) != null;
    }

    /** Lets a connection in, or has it wait for the host. */
    public void join(Peer peer, @Nullable String auth) {
        if (!hasPlaceFor(peer.key())) {
            throw new Refusal("room_full", "The room is full.");
        }
        FairShare.requireReachesAll(peer, this);
        if (game != null && !game.admits(peer.name(), auth)) {
            throw new Refusal("denied", "The game did not let you in.");
        }
        Player older = memberWithKey(peer.key());
        if (older != null) {
            dismiss(older, "replaced", "You joined from somewhere else.");
        }
        if (settings.approval() && !players.isEmpty()) {
            approvals.request(peer, auth, existingPlayer(hostId));
        } else {
            welcome(peer);
        }
    }

    /** ROOM-7. */
    void welcome(Peer peer) {
        WorldInfo worldInfo = world == null ? null : world.info(peer.key());
        Player player = new Player(this, ++lastId, peer, worldInfo == null ? RELAY_SPAWN : worldInfo.spawn());
        broadcast(new ServerMessage.PlayerJoin(player.id(), player.name()));
        players.add(player);
        resized(1);
        peer.entered(player);
        long now = serverTime();
        player.send(new ServerMessage.Welcome(
                info(),
                player.id(),
                hostId,
                ticker.tickAt(now),
                now,
                players.stream().map(each -> new Member(each.id(), each.name())).toList(),
                snapshots.allPoses(now),
                objects.infos(),
                worldInfo));
        observer.joined(settings.code(), settings.name(), player.id(), player.name(), player.address());
        if (world != null) {
            ticker.schedule();
            world.joined(player);
        }
        if (game != null) {
            game.joined(player);
        }
    }

    /** Handles a member's message other than {@code input}, or returns false if it has no place in this room. */
    public boolean handle(Player player, ClientMessage message) {
        if (message instanceof ClientMessage.Emit emit) {
            NamedMessages.relay(player, emit);
        } else if (message instanceof ClientMessage.Chat chat) {
            Chat.handle(player, chat.text());
        } else if (message instanceof ClientMessage.LeaveRoom) {
            dismiss(player, "left", "You left the room."); // ROOM-8
            flushOutputOf(player); // Its next ping will not come to this room.
        } else if (message instanceof ClientMessage.Kick kick) {
            kick(player, kick);
        } else if (message instanceof ClientMessage.Admit admit) {
            requireHost(player);
            approvals.answer(admit);
        } else {
            return objects.handle(player, message) || (world != null && world.handle(player, message));
        }
        return true;
    }

    /** ROOM-10. */
    private void kick(Player sender, ClientMessage.Kick kick) {
        requireHost(sender);
        if (kick.playerId() == sender.id()) {
            throw new Refusal("no_such_player", "The host cannot kick itself.");
        }
        kick(existingPlayer(kick.playerId()), kick.reason());
    }

    public void kick(Player player, @Nullable String reason) {
        dismiss(player, "kicked", Values.reason(reason, "The host removed you."));
    }

    private void requireHost(Player player) {
        if (player.id() != hostId) {
            throw new Refusal("not_host", "Only the host may do that.");
        }
    }

    /** Returns a member to the lobby. */
    private void dismiss(Player player, String code, String reason) {
        sendToLobby(player, code, reason);
        remove(player, code);
    }

    /** Takes out a member and tells the others (ROOM-8, ROOM-9). {@code why} is for the log. */
    public void remove(Player player, String why) {
        forget(player, why);
        if (player.id() == hostId) {
            approvals.denyAll("The host left.");
            if (settings.migrateHost() && !players.isEmpty()) {
                hostId = players.get(0).id();
                broadcast(new ServerMessage.HostChanged(hostId));
            } else {
                for (Player other : List.copyOf(players)) {
                    sendToLobby(other, "host_left", "The host left.");
                    forget(other, "host_left");
                }
            }
        }
        objects.releaseThoseOf(player);
        broadcast(new ServerMessage.PlayerLeave(player.id()));
        closeIfEmpty();
    }

    private void sendToLobby(Player player, String code, String reason) {
        player.send(new ServerMessage.RoomLeft(code, reason));
        player.peer.backInLobby();
    }

    private void forget(Player player, String why) {
        players.remove(player);
        player.left();
        resized(-1);
        observer.left(settings.code(), settings.name(), player.id(), player.name(), why);
        if (world != null) {
            world.left(player);
        }
        if (game != null) {
            game.left(player);
        }
    }

    private void resized(int change) {
        size = players.size();
        worker.counters().add(Counter.PLAYERS, change);
    }

    private @Nullable Player memberWithKey(@Nullable String key) {
        if (key == null || !settings.persistent()) {
            return null;
        }
        return players.stream()
                .filter(player -> key.equals(player.key()))
                .findFirst()
                .orElse(null);
    }

    /** ROOM-8. */
    public void closeIfEmpty() {
        if (players.isEmpty() && !settings.persistent()) {
            close();
        }
    }

    /** Sends every member to the lobby, closes the room, and removes it from the store. */
    public void delete(String code, String reason) {
        List.copyOf(players).forEach(player -> sendToLobby(player, code, reason));
        List.copyOf(players).forEach(player -> forget(player, code));
        if (world != null) {
            world.delete();
        }
        close();
    }

    /** Closes a room that has no members. */
    public void close() {
        if (!open) {
            return;
        }
        open = false;
        ticker.cancel();
        objects.release();
        directory.remove(this);
        if (world != null) {
            world.closed();
        }
        if (game != null) {
            game.closed();
        }
    }

    public void broadcast(ServerMessage message) {
        broadcasts.send(message);
    }

    public void broadcastChange(Player cause, ServerMessage message) {
        broadcasts.sendChange(cause, message);
    }

    /** Writes whatever a member's messages caused that still waits (LIVE-1). */
    public void flushOutputOf(Player member) {
        broadcasts.flushFor(member);
    }

    /** An input or a patch was accepted, so the next tick sends a snapshot (MOVE-3). */
    void changed() {
        if (!changed) {
            changed = true;
            ticker.schedule();
        }
    }

    void scheduleTick() {
        ticker.schedule();
    }

    private void runTick() {
        long tick = tick();
        broadcasts.flush();
        if (world != null && !players.isEmpty()) {
            ticker.schedule();
            world.tick(tick);
        }
        snapshots.send(tick, serverTime(), changed);
        changed = false;
        broadcasts.flush();
    }
}
