package dev.tickwire.bots.internal.game.file;

import dev.tickwire.bots.internal.game.file.codec.DecodeException;
import dev.tickwire.bots.internal.game.file.model.StateRule;
import dev.tickwire.bots.internal.game.file.value.ValuePath;
import dev.tickwire.bots.internal.world.Sightings;
import dev.tickwire.bots.internal.world.View;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A decoded message, with the players that the file's rules read from it. The bots of a thread may share it. */
final class Message {
    private static final int LONGEST_ID = 256;

    final @Nullable Object value;

    /** Whether an earlier bot has found that no rule but {@code state} matches this message, whatever a bot's variables. */
    boolean isPlainUpdate;

    private @Nullable Sightings @Nullable [] players;

    Message(@Nullable Object value) {
        this.value = value;
    }

    /** Returns the players that the {@code index}th of the rules reads, or null if its path finds no list or map. */
    @Nullable
    Sightings players(List<StateRule> rules, int index) {
        if (players == null) {
            players = new Sightings[rules.size()];
        }
        if (players[index] == null) {
            players[index] = read(rules.get(index), index % Long.SIZE);
        }
        return players[index];
    }

    /** Tells whether a value can be a player's id. */
    static boolean isId(@Nullable Object id) {
        if (id instanceof String text && text.length() > LONGEST_ID) {
            throw new DecodeException("a player's id is over " + LONGEST_ID + " characters");
        }
        return id instanceof String || id instanceof Number;
    }

    private @Nullable Sightings read(StateRule rule, int source) {
        Object found = rule.players() == null
                ? Collections.singletonList(value)
                : rule.players().read(value);
        int count = found instanceof List<?> list ? list.size() : found instanceof Map<?, ?> map ? map.size() : -1;
        if (count > View.MOST_PLAYERS) {
            throw new DecodeException("a message lists over " + View.MOST_PLAYERS + " players");
        } else if (count < 0) {
            return null;
        }
        Sightings shown = new Sightings(count, rule.partial(), source);
        if (found instanceof Map<?, ?> byId) {
            byId.forEach((key, player) -> add(shown, rule, key, player));
        } else {
            for (Object player : (List<?>) Objects.requireNonNull(found)) {
                add(shown, rule, null, player);
            }
        }
        return shown;
    }

    private static void add(Sightings shown, StateRule rule, @Nullable Object key, @Nullable Object player) {
        Object id = rule.id() == null ? key : rule.id().read(player);
        if (id == null || player == null || !isId(id)) {
            return;
        }
        shown.add(
                id,
                rule.ack() == null ? Sightings.NO_ACK : Numbers.ack(rule.ack().read(player)));
        List<ValuePath> pos = rule.pos();
        if (!pos.isEmpty()) {
            Object x = pos.get(0).read(player);
            Object y = pos.size() == 3 ? pos.get(1).read(player) : (Object) 0L;
            Object z = pos.get(pos.size() - 1).read(player);
            // An update may have only the coordinates that changed.
            if (x != null || z != null) {
                shown.place(coordinate(x), coordinate(y), coordinate(z));
            }
        }
    }

    private static double coordinate(@Nullable Object value) {
        return value == null ? Sightings.UNCHANGED : Numbers.of(value);
    }
}
