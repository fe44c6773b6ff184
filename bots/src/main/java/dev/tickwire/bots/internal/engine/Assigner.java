package dev.tickwire.bots.internal.engine;

import dev.tickwire.bots.Account;
import dev.tickwire.bots.Group;
import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.common.Secrets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Gives each arriving player the first free place of its group, and an account. Any thread may ask. */
public final class Assigner {
    /** A place in one of a group's rooms. Its {@code phase} is when its inputs are due, as a fraction of their period. */
    record Place(
            Party party,
            PlayerThread thread,
            int index,
            double phase,
            long serial,
            @Nullable Account account) {}

    /** A larger room is spread over the threads, in blocks of this many players. */
    private static final int BLOCK = 64;

    /** Some servers open a room twice if its first players ask at once, so the first shard has this long to open a shared one. */
    private static final long FIRST_SHARDS_LEAD = 500 * RunClock.MILLISECOND;

    private static final class Section {
        final BitSet taken = new BitSet();

        /** Those that are taken, or were in the hold or just before it. */
        final BitSet used = new BitSet();

        final List<Party> parties = new ArrayList<>();

        /** The number, among all, of each party's first block. */
        final List<Integer> firstBlocks = new ArrayList<>();
    }

    private final List<Target> targets;
    private final List<PlayerThread> threads;
    private final Placement placement;
    private final int block;
    private final Map<String, Section> sections = new HashMap<>();
    private final Deque<Account> freeAccounts;
    private long arrivals;
    private int blocks;

    Assigner(Placement placement, List<Target> targets, List<PlayerThread> threads) {
        block = placement.roomsMayBeDivided() ? BLOCK : Integer.MAX_VALUE;
        this.targets = targets;
        this.threads = threads;
        this.placement = placement;
        freeAccounts = new ArrayDeque<>(placement.accounts());
    }

    /** Returns the account with the plan's login, if it has none of its own. */
    public static Account withLogin(Account account, LoadPlan plan) {
        return keptSecret(
                account.auth() != null
                        ? account
                        : new Account(account.name(), account.key(), plan.auth().orElse(null), account.columns()));
    }

    /** Returns the account, whose secrets no output shows from now on. */
    static Account keptSecret(Account account) {
        Secrets.ALL.add(account.key());
        Secrets.ALL.add(account.auth());
        return account;
    }

    synchronized Place take(Group group) {
        Section section = sections.computeIfAbsent(group.name(), unused -> new Section());
        int roomSize = placement.placesInFullRoom(group);
        int index = section.taken.nextClearBit(0);
        section.taken.set(index);
        section.used.set(index);
        if (index / roomSize == section.parties.size()) {
            section.parties.add(open(group, placement.room(group, index / roomSize)));
            section.firstBlocks.add(blocks);
            blocks += (roomSize - 1) / block + 1;
        }
        Party party = section.parties.get(index / roomSize);
        int places = Math.max(1, placement.placesIn(group, party.number()));
        PlayerThread thread =
                threads.get((section.firstBlocks.get(index / roomSize) + index % roomSize / block) % threads.size());
        // Evenly over the period within a room, and from another start in each room, as strangers' clocks would be.
        double phase = ((double) (index % roomSize) / places + phaseOfRoom(party.number())) % 1;
        return new Place(party, thread, index, phase, placement.serial(arrivals++), freeAccounts.poll());
    }

    /** Steps of the golden ratio spread any number of rooms evenly. */
    static double phaseOfRoom(int number) {
        return Integer.toUnsignedLong(number * 0x9E3779B9) / 0x1p32;
    }

    synchronized int placesUsed() {
        return sections.values().stream()
                .mapToInt(section -> section.used.cardinality())
                .sum();
    }

    /** Frees a place. One that is left long before the hold has not been used for it. */
    synchronized void free(Place place, boolean countsAsUsed) {
        Section section =
                Objects.requireNonNull(sections.get(place.party.group().name()));
        section.taken.clear(place.index);
        section.used.set(place.index, countsAsUsed);
        if (place.account != null) {
            freeAccounts.add(place.account);
        }
    }

    private Party open(Group group, int room) {
        String name = group.name() + "-" + placement.numberInGroup(group, room);
        Target target = targets.get(placement.serverOf(room));

        long seed = new SplittableRandom(placement.plan().seed() * 31 + room).nextLong(1L << 32);
        String code = placement.sharesRooms(group) ? agreedCode(room, seed) : null;
        long lead = code == null || placement.isFirstShard() ? 0 : FIRST_SHARDS_LEAD;
        return new Party(placement.resolve(group), room, target, name, placement.roomSize(group), seed, code, lead);
    }

    /** Every shard of a run finds the same code, and a run that starts at another time finds another. */
    private String agreedCode(int room, long seed) {
        return String.format(Locale.ROOT, "#LOAD-%X-%d", seed ^ placement.startAt(), room + 1);
    }
}
