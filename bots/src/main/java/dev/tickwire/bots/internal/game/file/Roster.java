package dev.tickwire.bots.internal.game.file;

import dev.tickwire.bots.internal.game.file.codec.Json;
import dev.tickwire.bots.internal.game.file.model.DialectFile;
import dev.tickwire.bots.internal.game.file.model.LeftRule;
import dev.tickwire.bots.internal.game.file.model.StateRule;
import dev.tickwire.bots.internal.game.file.value.ValuePath;
import dev.tickwire.bots.internal.game.file.value.Variables;
import dev.tickwire.bots.internal.world.Sightings;
import dev.tickwire.common.Secrets;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The players that one bot has been shown and not yet been told are gone. Unlike a view, it judges nothing. */
public final class Roster {
    private static final int NO_LIST = -1;

    /** What was last shown of one player. */
    public static final class Entry {
        public double[] position = {};
        public long ack = Sightings.NO_ACK;
        public long shownAt;

        /** The first message that gave the player a coordinate which is not a finite number. */
        public @Nullable String badCoordinate;

        private int listedBy = NO_LIST;
    }

    private final DialectFile file;
    private final Map<Object, Entry> players = new HashMap<>();
    private long ownAck = Sightings.NO_ACK;

    Roster(DialectFile file) {
        this.file = file;
    }

    public @Nullable Entry of(@Nullable Object id) {
        return id == null ? null : players.get(Sightings.key(id));
    }

    /** Returns the last input's number that the server has confirmed to this bot, whose id is given. */
    public long ack(@Nullable Object me) {
        Entry own = of(me);
        return ownAck != Sightings.NO_ACK || own == null ? ownAck : own.ack;
    }

    /** Returns whether the message is an update. */
    boolean read(@Nullable Object message, Variables variables, long now) {
        boolean update = false;
        for (int index = 0; index < file.state().size(); index++) {
            StateRule rule = file.state().get(index);
            if (rule.match().matches(message, variables)) {
                update = true;
                if (rule.ownAck() != null) {
                    ownAck = Numbers.ack(rule.ownAck().read(message));
                }
                if (rule.readsPlayers()) {
                    readPlayers(rule, index, message, now);
                }
            }
        }
        for (LeftRule rule : file.left()) {
            if (rule.match().matches(message, variables)) {
                FileRules.leavers(rule, message).map(Sightings::key).forEach(players::remove);
            }
        }
        return update;
    }

    private void readPlayers(StateRule rule, int index, @Nullable Object message, long now) {
        Set<Object> listed = new HashSet<>();
        BiConsumer<@Nullable Object, @Nullable Object> add = (key, player) -> {
            Object id = rule.id() == null ? key : rule.id().read(player);
            if (id != null && player != null && Message.isId(id)) {
                listed.add(Sightings.key(id));
                Entry entry = players.computeIfAbsent(Sightings.key(id), unused -> new Entry());
                entry.shownAt = now;
                entry.listedBy = rule.partial() ? entry.listedBy : index;
                readPlayer(rule, player, entry);
            }
        };
        Object found = rule.players() == null
                ? Collections.singletonList(message)
                : rule.players().read(message);
        if (found instanceof Map<?, ?> byId) {
            byId.forEach(add);
        } else if (found instanceof List<?> list) {
            list.forEach(player -> add.accept(null, player));
        } else {
            return;
        }
        if (!rule.partial()) {
            players.entrySet()
                    .removeIf(each -> !listed.contains(each.getKey())
                            && (each.getValue().listedBy == index || each.getValue().listedBy == NO_LIST));
        }
    }

    private static void readPlayer(StateRule rule, Object player, Entry entry) {
        Object ack = rule.ack() == null ? null : rule.ack().read(player);
        if (ack != null) {
            entry.ack = Numbers.ack(ack);
        }
        double[] position = Arrays.copyOf(
                entry.position, Math.max(entry.position.length, rule.pos().size()));
        for (int axis = 0; axis < rule.pos().size(); axis++) {
            ValuePath path = rule.pos().get(axis);
            Object value = path.read(player);
            if (Double.isFinite(Numbers.of(value))) {
                position[axis] = Numbers.of(value);
                entry.position = position;
            } else if (entry.badCoordinate == null && (value != null || isPresent(path, player))) {
                entry.badCoordinate = Json.show(player, 200, Secrets.ALL::hide);
            }
        }
    }

    /** Tells a null, which is how JSON spells NaN, from a coordinate that an update leaves out. */
    private static boolean isPresent(ValuePath path, Object player) {
        Object at = player;
        for (Object step : path.steps().orElse(List.of())) {
            if (at instanceof Map<?, ?> map && map.containsKey(step)) {
                at = map.get(step);
            } else if (at instanceof List<?> list
                    && step instanceof Integer index
                    && index >= 0
                    && index < list.size()) {
                at = list.get(index);
            } else {
                return false;
            }
        }
        return at == null;
    }
}
