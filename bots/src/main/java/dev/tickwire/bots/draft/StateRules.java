package dev.tickwire.bots.draft;

import dev.tickwire.bots.internal.game.file.codec.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes {@code tickRate}, {@code state} and {@code left}. */
final class StateRules {
    private final Players players;
    private final Table table;
    private final List<Kind> kinds;
    private final List<Table> together;

    StateRules(Players players, Table table, List<Kind> kinds) {
        this.players = players;
        this.table = table;
        this.kinds = kinds;
        together = players.tables.stream()
                .filter(each -> each.kind == table.kind && players.holdsPlayers(each))
                .toList();
    }

    void tickRate(DraftText text) {
        double[] gaps = Series.steps(table.kind.times());
        double rate = Series.rate(table.kind.times());
        if (isOneAtATime() || !(rate >= 2) || Series.quantile(gaps, 0.8) > 4 * Series.quantile(gaps, 0.3) + 0.05) {
            text.key("tickRate", 0L, "Guess: the server sends on events, and not by a clock.");
        } else {
            text.key("tickRate", Math.min(1000, Math.round(rate)), "Measured over " + table.kind.count() + " updates.");
        }
    }

    void write(DraftText text, boolean knowsOwnId) {
        List<DraftText.Item> rules = new ArrayList<>();
        rules.add(mainRule(knowsOwnId));
        Set<Kind> taken = new HashSet<>(Set.of(table.kind));
        players.tables.stream()
                .filter(players::holdsPlayers)
                .sorted(Comparator.comparing(each -> each.form == Table.Form.ONE))
                .filter(each -> isPartial() && !each.kind.marks.isEmpty() && taken.add(each.kind))
                .forEach(each -> {
                    Map<String, Object> keys = rule(each);
                    keys.putAll(DraftText.keys("partial", keys.containsKey("players") ? true : null));
                    rules.add(new DraftText.Item(keys, "Guess: it has the same ids and fields."));
                });
        text.list("state", rules);
        left().ifPresentOrElse(
                        left -> text.key(
                                "left", left, "Guess: no player was seen again after this message had its id."),
                        () -> text.comment(
                                isPartial()
                                        ? "Nobody left during the recording. Add `left`, or leaving is not checked."
                                        : ""));
    }

    private DraftText.Item mainRule(boolean knowsOwnId) {
        Map<String, Object> keys = rule(table);
        String comment = players.own.isEmpty()
                ? "Guess: these have ids, and move."
                : "Guess: the recorded player is among these, and pos is what moved.";
        boolean hasOwnView = table.form != Table.Form.ONE
                && players.tables.stream()
                        .anyMatch(each -> each.kind == table.kind
                                && each.form == Table.Form.ONE
                                && each.has(players.pos)
                                && each.tracks.keySet().equals(Collections.singleton(players.ownId)));
        if (table.form == Table.Form.ONE) {
            List<String> parts = new ArrayList<>(
                    together.stream().map(each -> each.at.toString()).toList());
            if (parts.size() == 1) {
                emptyNeighbour().ifPresent(list -> parts.add(list.toString()));
            }
            if (parts.size() > 1) {
                keys = DraftText.keys(
                        "match",
                        table.kind.pattern(),
                        "players",
                        "[" + String.join(", ", parts) + "][]",
                        "id",
                        table.id,
                        "pos",
                        players.pos);
                hasOwnView = true;
            }
        }
        keys.putAll(acknowledgement(knowsOwnId));
        OptionalDouble range = range();
        if (range.isPresent()) {
            keys.put("range", Series.rounded(range.getAsDouble()));
            comment += " Other players vanished beyond this range.";
        } else if (hasOwnView && !players.own.isEmpty()) {
            keys.put("range", Series.rounded(safeRange()));
            comment +=
                    " Each player gets its own list, so far players may be hidden. Raise `range` to how far the server shows, or remove it.";
        } else if (keys.containsKey("players") && isPartial()) {
            keys.put("partial", true);
            comment += " It seems to list only those who changed.";
        }
        return new DraftText.Item(keys, comment);
    }

    private Map<String, Object> rule(Table each) {
        boolean one = each.form == Table.Form.ONE;
        UnaryOperator<FieldPath> inPlayer = field -> one ? each.at.plus(field) : field;
        int fieldsUsed = 1
                + Stream.concat(players.pos.stream(), Stream.ofNullable(each.id))
                        .mapToInt(field -> field.steps().get(0) instanceof Integer index ? index : 0)
                        .max()
                        .orElse(0);
        return DraftText.keys(
                "match",
                each.kind.pattern(),
                "players",
                one ? null : each.path(fieldsUsed),
                "id",
                each.id == null ? null : inPlayer.apply(each.id),
                "pos",
                players.pos.stream().map(inPlayer).toList());
    }

    private boolean isOneAtATime() {
        return table.form == Table.Form.ONE
                && together.size() == 1
                && emptyNeighbour().isEmpty();
    }

    /** Beside a player who was alone, the list of the others is always empty. */
    private Optional<FieldPath> emptyNeighbour() {
        FieldPath parent = table.at.parent();
        return FieldPath.children(parent.read(table.kind.first().value())).keySet().stream()
                .map(parent::with)
                .filter(list -> table.at.depth() > 0 && Origins.isPlain(list))
                .filter(list -> table.kind.messages.stream()
                        .allMatch(message -> List.of().equals(list.read(message.value()))))
                .max(Comparator.comparing(list -> Hint.PLAYERS.fits(list.key())));
    }

    private boolean isPartial() {
        if (isOneAtATime()
                || (range().isEmpty()
                        && table.tracks.values().stream()
                                .anyMatch(track -> !absences(track).isEmpty()))) {
            return true;
        }
        boolean repeats = table.tracks.values().stream()
                .anyMatch(track -> IntStream.range(1, track.size())
                        .anyMatch(
                                i -> track.get(i).item().equals(track.get(i - 1).item())));
        return !repeats && startsWithAll();
    }

    private boolean startsWithAll() {
        return players.tables.stream()
                .anyMatch(each -> each.kind != table.kind && each.form != Table.Form.ONE && players.holdsPlayers(each));
    }

    /** The rows after which a player was missing from some messages, and then came back. */
    private List<Table.Row> absences(List<Table.Row> track) {
        return IntStream.range(1, track.size())
                .filter(i -> table.kind
                                .messages
                                .get(Math.min(table.kind.count() - 1, place(track.get(i - 1)) + 1))
                                .index()
                        < track.get(i).message().index())
                .mapToObj(i -> track.get(i - 1))
                .toList();
    }

    private int place(Table.Row row) {
        return Collections.binarySearch(table.kind.messages, row.message(), Comparator.comparingInt(Message::index));
    }

    /** Players vanish at the edge of the view, where they are farther than nearly any that are shown. */
    private OptionalDouble range() {
        ToDoubleFunction<Table.Row> distance = distanceFromOwn();
        List<List<Table.Row>> others = together.stream()
                .flatMap(each -> each.tracks.values().stream())
                .filter(track -> !track.get(0).id().equals(players.ownId))
                .toList();
        double nearestLoss = Series.quantile(
                others.stream()
                        .flatMap(track -> absences(track).stream())
                        .mapToDouble(distance)
                        .toArray(),
                0);
        double farthest = Series.quantile(
                others.stream().flatMap(List::stream).mapToDouble(distance).toArray(), 1);
        return !players.own.isEmpty()
                        && absences(players.own).isEmpty()
                        && !startsWithAll()
                        && nearestLoss > 0.5 * farthest
                ? OptionalDouble.of(0.9 * nearestLoss)
                : OptionalDouble.empty();
    }

    /** A range that raises no false alarm: half as far as anything was shown, or else a tenth of the player's way. */
    private double safeRange() {
        double shown = Series.quantile(
                players.tables.stream()
                        .filter(each -> each.kind == table.kind && each != table)
                        .flatMap(each -> each.tracks.values().stream().flatMap(List::stream))
                        .mapToDouble(distanceFromOwn())
                        .toArray(),
                1);
        double walked = players.pos.stream()
                .mapToDouble(axis -> Series.range(Series.of(players.own, row -> axis.number(row.item()))))
                .max()
                .orElseThrow();
        return shown > 0 ? shown / 2 : walked / 10;
    }

    private ToDoubleFunction<Table.Row> distanceFromOwn() {
        Map<Integer, Object> own = new HashMap<>();
        players.own.forEach(row -> own.put(row.message().index(), row.item()));
        return row -> Math.sqrt(players.pos.stream()
                .mapToDouble(axis -> Math.pow(
                        axis.number(row.item())
                                - axis.number(own.get(row.message().index())),
                        2))
                .sum());
    }

    private Map<String, Object> acknowledgement(boolean knowsOwnId) {
        Kind input = players.controls == null ? null : players.controls.kind();
        FieldPath counter = input == null ? null : Sends.counter(input).orElse(null);
        if (input == null || counter == null) {
            return Map.of();
        }
        Comparator<FieldPath> named = Comparator.comparing(field -> Hint.ACK.fits(field.key()));
        Optional<FieldPath> inPlayer = players.own.isEmpty() || !knowsOwnId || table.form == Table.Form.FLAT
                ? Optional.empty()
                : table.fields(players.own).stream()
                        .filter(field -> follows(
                                input,
                                counter,
                                Series.of(players.own, row -> row.message().time()),
                                Series.of(players.own, row -> field.number(row.item()))))
                        .max(named);
        if (inPlayer.isPresent()) {
            return Map.of("ack", isOneAtATime() ? table.at.plus(inPlayer.get()) : inPlayer.get());
        }
        // A server's tick can keep pace with the inputs by chance, but it never skips or repeats.
        return DraftText.keys(
                "ownAck",
                table.kind.fields().stream()
                        .filter(field -> Origins.isPlain(field)
                                && players.tables.stream()
                                        .noneMatch(each -> each.kind == table.kind
                                                && each.form != Table.Form.ONE
                                                && field.startsWith(each.at)))
                        .filter(field -> follows(input, counter, table.kind.times(), table.kind.numbers(field)))
                        .filter(field ->
                                Hint.ACK.fits(field.key()) || Series.range(Series.steps(table.kind.numbers(field))) > 0)
                        .max(named)
                        .orElse(null));
    }

    /** Whether values are nearly always one of the counter's last few. */
    private static boolean follows(Kind input, FieldPath counter, double[] times, double[] values) {
        double[] sentAt = input.times();
        double[] numbers = input.numbers(counter);
        int next = 0;
        int agreeing = 0;
        int compared = 0;
        for (int i = 0; i < times.length; i++) {
            while (next < sentAt.length && sentAt[next] <= times[i]) {
                next++;
            }
            int at = next - 1;
            while (at > 0 && numbers[at] != values[i] && sentAt[at] > times[i] - 1 && next - at < 256) {
                at--;
            }
            compared += next > 0 ? 1 : 0;
            agreeing += next > 0 && numbers[at] == values[i] ? 1 : 0;
        }
        return Series.range(values) > 2 && agreeing > 0.9 * compared;
    }

    private Optional<Map<String, Object>> left() {
        for (Kind kind : kinds) {
            if (kind.sent()
                    || kind == table.kind
                    || kind.marks.isEmpty()
                    || kind.fields().size() > 3) {
                continue;
            }
            for (FieldPath field : kind.fields()) {
                if (Origins.isPlain(field)
                        && kind.messages.stream()
                                .allMatch(message -> isLastWordOf(Values.text(field.read(message.value())), message))) {
                    boolean inList = field.depth() > 1
                            && field.key().isEmpty()
                            && kind.fields().size() == 1;
                    return Optional.of(DraftText.keys("match", kind.pattern(), "id", inList ? field.parent() : field));
                }
            }
        }
        return Optional.empty();
    }

    private boolean isLastWordOf(String id, Message message) {
        List<Table.Row> track = together.stream()
                .flatMap(each -> each.tracks.getOrDefault(id, List.of()).stream())
                .toList();
        return players.isOther(id)
                && !track.isEmpty()
                && track.stream().allMatch(row -> row.message().time() < message.time() + 0.1);
    }
}
