package dev.tickwire.bots.draft;

import static java.util.Objects.requireNonNull;

import dev.tickwire.bots.internal.game.file.codec.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which table holds the players, which of them is the one who was recorded, and what steers that one. */
final class Players {
    /** A value in a message. */
    record Place(Kind kind, FieldPath path) {
        String text() {
            return Values.text(path.read(kind.first().value()));
        }
    }

    private record Candidate(
            Table table,
            List<Table.Row> track,
            List<FieldPath> pos,
            @Nullable Controls controls,
            boolean isOwn,
            double score) {}

    private static final double ANNOUNCED_WITHIN = 2;
    private static final int FEWEST_ROWS = 5;
    private static final int MOST_ANNOUNCEMENTS = 4;
    private static final int MOST_TRACKS = 24;
    private static final int MOST_STEERING_KINDS = 6;

    final List<Table> tables;
    final @Nullable Table table;
    final List<FieldPath> pos;

    /** The recorded player's rows; none if the server never shows a player itself. */
    final List<Table.Row> own;

    final @Nullable String ownId;
    final @Nullable Controls controls;

    private final List<Kind> received;
    private final List<Kind> frequent;

    /** Such a client may never be shown itself, and another player's motion may fit its inputs by chance. */
    private final boolean sendsPosition;

    private final Set<String> sentValues;
    private final @Nullable String codecId;

    Players(List<Kind> kinds, @Nullable String codecId) {
        this.codecId = codecId;
        received = kinds.stream().filter(kind -> !kind.sent()).toList();
        frequent = kinds.stream()
                .filter(kind -> kind.sent() && kind.count() >= 3)
                .sorted(Comparator.comparingInt(kind -> -kind.count()))
                .limit(MOST_STEERING_KINDS)
                .toList();
        sendsPosition = frequent.stream().anyMatch(kind -> Controls.unseen(kind).carriesPosition());
        sentValues = texts(kinds.stream().filter(Kind::sent));
        Tables finder = new Tables(received, texts(kinds.stream()), codecId);
        tables = received.stream()
                .flatMap(kind -> finder.in(kind).stream())
                .collect(Collectors.toCollection(ArrayList::new));
        Candidate best = best();
        FieldPath name = best == null ? null : nameInPlaceOfId(best);
        if (name != null) {
            tables.replaceAll(each -> each.withId(name));
            best = best();
        }
        table = best == null ? null : best.table;
        pos = best == null ? List.of() : best.pos;
        own = best != null && best.isOwn ? best.track : List.of();
        ownId = own.isEmpty() ? unseenId() : own.get(0).id();
        controls = best != null && best.isOwn && best.controls != null && best.controls.strength() > 0
                ? best.controls.withNames(pos)
                : frequent.stream()
                        .map(kind -> (own.isEmpty() ? Controls.unseen(kind) : new Controls(kind, Map.of(), null))
                                .withNames(pos))
                        .filter(each ->
                                each.strength() > 0 || Series.rate(each.kind().times()) > 3)
                        .max(Comparator.comparingDouble(Controls::strength))
                        .orElse(null);
    }

    /** Where the server tells the player its own id. */
    Optional<Place> announcement() {
        // A later message, such as the answer to a goodbye, is none that a join could wait for.
        double latest = own.isEmpty() ? Double.MAX_VALUE : own.get(0).message().time() + ANNOUNCED_WITHIN;
        return announcements(table)
                .filter(place ->
                        place.text().equals(ownId) && place.kind.first().time() < latest)
                .findFirst()
                .or(() -> Optional.ofNullable(table)
                        .filter(one -> one.form == Table.Form.ONE
                                && one.tracks.size() == 1
                                && one.at.depth() > 0
                                && !own.isEmpty())
                        .map(one -> new Place(one.kind, one.at.plus(requireNonNull(one.id)))));
    }

    /** Whether this is the id of another player. */
    boolean isOther(String id) {
        return !id.equals(ownId)
                && table != null
                && tables.stream().anyMatch(each -> holdsPlayers(each) && each.tracks.containsKey(id));
    }

    /** Whether a table has things like the players. */
    boolean holdsPlayers(Table other) {
        if (table == null || other == table) {
            return other == table;
        } else if (!other.has(pos) || (other.id != null && table.id != null && !other.id.equals(table.id))) {
            return false;
        }
        Set<FieldPath> ours = new HashSet<>(table.fields(table.longest(1).get(0)));
        Set<FieldPath> theirs = new HashSet<>(other.fields(other.longest(1).get(0)));
        if (other.kind == table.kind) {
            return table.form == Table.Form.ONE != (other.form == Table.Form.ONE)
                    && ours.containsAll(theirs)
                    && (Hint.PLAYERS.fits(other.at.key())
                            || other.tracks.containsKey(ownId)
                            || 4 * theirs.size() >= 3 * ours.size());
        }
        // A shot or a hit also has an id and a place, but a player's other messages are lists, or are all alike.
        return other.tracks.keySet().stream().allMatch(id -> table.tracks.containsKey(id) || id.equals(ownId))
                && (other.form != Table.Form.ONE
                        || (table.form == Table.Form.ONE && other.kind.count() <= other.tracks.size()));
    }

    private @Nullable Candidate best() {
        return tables.stream()
                .flatMap(each -> likelyTracks(each).map(track -> candidate(each, track)))
                .filter(Objects::nonNull)
                .max(Comparator.comparingDouble(Candidate::score))
                .orElse(null);
    }

    /** A client that is never told its id finds itself by the name that it gave. */
    private @Nullable FieldPath nameInPlaceOfId(Candidate best) {
        Table.Row row = best.track.get(0);
        if (!best.isOwn
                || row.id().equals(codecId)
                || announcements(best.table).anyMatch(place -> place.text().equals(row.id()))) {
            return null;
        }
        return best.table.fields(best.track).stream()
                .filter(field -> Hint.NAME.fits(field.key()) && sentValues.contains(field.read(row.item())))
                .findFirst()
                .orElse(null);
    }

    private @Nullable String unseenId() {
        double playing =
                frequent.isEmpty() ? Double.MAX_VALUE : frequent.get(0).first().time() + 1;
        Optional<Place> announced = announcements(table)
                .filter(place -> place.kind.first().time() < playing
                        && (table == null || !table.tracks.containsKey(place.text())))
                .findFirst();
        boolean isLikeIds = table != null
                && codecId != null
                && table.tracks.keySet().stream().anyMatch(id -> id.length() == codecId.length());
        return isLikeIds || announced.isEmpty() ? codecId : announced.get().text();
    }

    /** The values of the first messages that may be the player's id, the likeliest first. */
    private Stream<Place> announcements(@Nullable Table players) {
        String idKey = players == null || players.id == null ? "id" : players.id.key();
        return received.stream()
                .filter(kind -> kind.count() <= MOST_ANNOUNCEMENTS)
                .flatMap(kind -> kind.fields().stream().map(path -> new Place(kind, path)))
                .filter(place -> place.path.depth() <= 3 && Origins.isPlain(place.path) && !isInList(place))
                .filter(place -> place.path.read(place.kind.first().value()) instanceof String
                        || place.path.read(place.kind.first().value()) instanceof Long)
                .sorted(Comparator.comparingInt(place -> {
                    String key = place.path.key();
                    boolean named = Hint.ID.fits(key) && !Hint.ROOM.fits(key);
                    return named || (!key.isEmpty() && key.equals(idKey))
                            ? 0
                            : Math.min(20, place.kind.fields().size());
                }));
    }

    /** The likeliest value may be another id, such as the socket's. Then a message that has nothing but an id counts. */
    private Optional<String> announcedId(Table each) {
        return Stream.concat(
                        announcements(each).limit(1),
                        announcements(each)
                                .limit(3)
                                .filter(place ->
                                        !sendsPosition && place.kind.fields().size() == 1))
                .map(Place::text)
                .filter(each.tracks::containsKey)
                .findFirst();
    }

    private boolean isInList(Place place) {
        return tables.stream()
                .anyMatch(each ->
                        each.kind == place.kind && each.form != Table.Form.ONE && place.path.startsWith(each.at));
    }

    private Stream<List<Table.Row>> likelyTracks(Table each) {
        Stream<List<Table.Row>> named = Stream.concat(
                        Stream.ofNullable(codecId), announcements(each).limit(3).map(Place::text))
                .map(each.tracks::get)
                .filter(Objects::nonNull);
        // A crowd's tracks are compared with the inputs only if no id was given.
        List<List<Table.Row>> known = named.toList();
        return Stream.concat(known.stream(), each.longest(known.isEmpty() ? MOST_TRACKS : 4).stream())
                .filter(track -> track.size() >= FEWEST_ROWS);
    }

    private @Nullable Candidate candidate(Table each, List<Table.Row> track) {
        List<FieldPath> axes = Positions.in(track.stream().map(Table.Row::item).toList(), each.fields(track));
        if (axes.isEmpty()) {
            return null;
        }
        Steering steering = new Steering(track, axes);
        Controls steered = frequent.stream()
                .map(kind -> Controls.of(kind, steering))
                .max(Comparator.comparingDouble(Controls::strength))
                .orElse(null);
        double strength = steered == null ? 0 : steered.strength();
        String id = track.get(0).id();
        boolean announced = announcedId(each).filter(id::equals).isPresent();
        boolean given = id.equals(codecId) || (id.length() > 2 && sentValues.contains(id));
        double seconds = track.get(track.size() - 1).message().time()
                - track.get(0).message().time();
        double score = (given ? 3 : 0)
                + (announced ? 1.5 : 0)
                + 3 * strength
                + Math.min(1, seconds / 10)
                + Math.min(1, track.size() / 100.0)
                + (Hint.PLAYERS.fits(each.at.key()) || Hint.ID.fits(each.at.key()) ? 0.5 : 0)
                + (each.form == Table.Form.ONE ? 0 : 0.25);
        // Another player may follow the inputs along one axis by chance.
        boolean follows = (sendsPosition && !announced)
                ? strength > 0.75 && requireNonNull(steered).roles().size() > 1
                : strength > 0;
        return new Candidate(each, track, axes, steered, given || (announced && !sendsPosition) || follows, score);
    }

    private static Set<String> texts(Stream<Kind> kinds) {
        return kinds.flatMap(kind -> kind.fields().stream()
                        .map(field -> field.read(kind.first().value())))
                .filter(String.class::isInstance)
                .map(String::valueOf)
                .collect(Collectors.toSet());
    }
}
