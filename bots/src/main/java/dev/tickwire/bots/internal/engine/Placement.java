package dev.tickwire.bots.internal.engine;

import dev.tickwire.bots.Account;
import dev.tickwire.bots.Dialect;
import dev.tickwire.bots.Group;
import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.Network;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.Text;
import dev.tickwire.reports.Shard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Divides a plan's players among groups, rooms, shards and servers. Rooms are numbered across all groups and given out in
 * turn, so every shard reaches the same answer without talking to the others.
 */
public final class Placement {
    /** Rooms up to this size are never shared, since only the bots of one shard check each other. */
    private static final int LARGEST_WHOLE_ROOM = 16;

    private record Part(int players, int roomSize, int firstRoom, int shards, boolean divisible) {
        int rooms() {
            return (players + roomSize - 1) / roomSize;
        }

        /** Tells whether each room has players of every shard, since whole rooms would leave some shards idle. */
        boolean isShared() {
            return divisible && rooms() < shards && Math.min(players, roomSize) > Math.max(LARGEST_WHOLE_ROOM, shards);
        }

        /** Returns a shard's part of a room of its own that has this many players. */
        int partOf(int places, int shard) {
            return isShared() ? (places + shards - 1 - shard) / shards : places;
        }

        /** Rooms beyond the planned ones, which an open workload may need, are whole. */
        int placesIn(int room, int shard) {
            int left = players - (room - firstRoom) * roomSize;
            return partOf(left > 0 ? Math.min(left, roomSize) : roomSize, shard);
        }
    }

    private final LoadPlan plan;
    private final List<Group> groups;
    private final Map<String, Part> parts = new HashMap<>();
    private final int shard;
    private final int shards;
    private @Nullable Placement whole;
    private long startAt;

    public Placement(LoadPlan plan, List<Group> groups) {
        this.plan = plan;
        this.groups = groups.stream().map(this::withDefaults).toList();
        shard = plan.shard().map(part -> part.index() - 1).orElse(0);
        shards = plan.shard().map(Shard::count).orElse(1);
        double allShares = groups.stream().mapToDouble(Group::share).sum();

        double shares = 0;
        int dealt = 0;
        int rooms = 0;
        for (Group group : groups) {
            shares += group.share();
            int players = (int) Math.round(plan.players() * shares / allShares) - dealt;
            Part part = new Part(players, group.roomSize().orElse(plan.roomSize()), rooms, shards, roomsMayBeDivided());
            if (parts.put(group.name(), part) != null) {
                throw new BadInputException("two groups are named " + Text.quoted(group.name()) + ". Rename one.");
            }
            dealt += players;
            rooms += part.rooms();
        }
    }

    /** Returns the placement of a trial, whose players have the numbers of this shard's first ones. */
    public Placement forTrial(LoadPlan small, Group group) {
        Placement trial = new Placement(small, List.of(group.reconnect(false)));
        trial.whole = this;
        return trial;
    }

    /** Notes when all shards start, in Unix milliseconds. A cluster's workers learn that only after they have their plan. */
    public void startAt(long time) {
        startAt = time;
    }

    long startAt() {
        return startAt;
    }

    public LoadPlan plan() {
        return plan;
    }

    public List<Group> groups() {
        return groups;
    }

    /** Returns a group as it plays, which is with the plan's settings where it has none. */
    private Group withDefaults(Group group) {
        return (group.network().equals(Network.DIRECT) ? group.network(plan.network()) : group)
                .reconnect(group.reconnects().orElse(plan.reconnects()));
    }

    /** Returns a script's group as it plays. */
    Group resolve(Group group) {
        Group known = groups.stream()
                .filter(each -> each.name().equals(group.name()))
                .findFirst()
                .orElse(group);
        return group.network().equals(Network.DIRECT)
                ? known
                : group.reconnect(known.reconnects().orElse(false));
    }

    /** Returns how many of the group's players this shard plays. */
    public int playersOf(Group group) {
        return roomsOf(part(group), shard).map(room -> placesIn(group, room)).sum();
    }

    /** Returns how many players this shard plays. */
    public int players() {
        return playersIn(shard);
    }

    public int roomSize(Group group) {
        return part(group).roomSize;
    }

    /** Returns how many rooms this shard opens on a server. */
    public int ownRoomsOn(int server) {
        return (int) groups.stream()
                .flatMapToInt(group -> ownRoomsOn(part(group), server))
                .count();
    }

    /** Returns how many of a group's players this shard sends to a server. */
    public int playersOn(Group group, int server) {
        return ownRoomsOn(part(group), server)
                .map(room -> placesIn(group, room))
                .sum();
    }

    /** Returns the number, among all of the run, of a group's {@code nth} room in this shard. */
    int room(Group group, int nth) {
        return firstRoomIn(part(group), shard) + nth * stride(part(group));
    }

    /** Returns the number of a room within its group, from 1. */
    int numberInGroup(Group group, int room) {
        return room - part(group).firstRoom + 1;
    }

    /** Returns how many of a room's players this shard plays. */
    int placesIn(Group group, int room) {
        return part(group).placesIn(room, shard);
    }

    /** Returns how many players this shard has in a full room. */
    int placesInFullRoom(Group group) {
        return part(group).partOf(roomSize(group), shard);
    }

    /** Tells whether other shards have players in the group's rooms too. */
    boolean sharesRooms(Group group) {
        return part(group).isShared();
    }

    /** Tells whether the bots of a large room may be on several threads, and in several shards. */
    boolean roomsMayBeDivided() {
        return plan.dialect().map(Dialect::roomsMayBeDivided).orElse(true);
    }

    boolean isFirstShard() {
        return shard == 0;
    }

    int serverOf(int room) {
        return room % plan.urls().size();
    }

    /** Returns a number that no other player of any shard has, for this shard's {@code nth} player. */
    long serial(long nth) {
        return whole != null ? whole.serial(nth) : nth * shards + shard + 1;
    }

    /** Returns the accounts that are this shard's: one for each of its players, and its part of the rest. */
    public List<Account> accounts() {
        List<Account> all = plan.accounts();
        if (all.isEmpty()) {
            return all;
        }
        if (all.size() < plan.players()) {
            throw new BadInputException("there are " + all.size() + " accounts for " + plan.players()
                    + " players. Add accounts, or lower --players.");
        }
        int first = IntStream.range(0, shard).map(this::playersIn).sum();
        IntStream spare =
                IntStream.iterate(plan.players() + shard, index -> index < all.size(), index -> index + shards);
        return IntStream.concat(IntStream.range(first, first + players()), spare)
                .mapToObj(all::get)
                .toList();
    }

    private int playersIn(int anyShard) {
        return parts.values().stream()
                .mapToInt(part -> roomsOf(part, anyShard)
                        .map(room -> part.placesIn(room, anyShard))
                        .sum())
                .sum();
    }

    private IntStream ownRoomsOn(Part part, int server) {
        return roomsOf(part, shard).filter(room -> serverOf(room) == server);
    }

    private IntStream roomsOf(Part part, int anyShard) {
        return IntStream.iterate(
                firstRoomIn(part, anyShard), room -> room < part.firstRoom + part.rooms(), room -> room + stride(part));
    }

    private int firstRoomIn(Part part, int anyShard) {
        return part.firstRoom + Math.floorMod(anyShard - part.firstRoom, stride(part));
    }

    private int stride(Part part) {
        return part.isShared() ? 1 : shards;
    }

    private Part part(Group group) {
        Part part = parts.get(group.name());
        if (part == null) {
            throw new BadInputException(
                    "the group " + Text.quoted(group.name()) + " is unknown. Pass it to the simulation's constructor.");
        }
        return part;
    }
}
