package dev.tickwire.bots.draft;

import dev.tickwire.bots.internal.game.file.codec.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the replies by which a bot that has died joins again. */
final class Respawns {
    private static final double SHORTEST_LIFE = 2;
    private static final double REJOINED_WITHIN = 30;
    private static final double AT_ONCE = 0.5;

    /** Messages that may tell the player of its death, and the pattern that takes just those. */
    private record Notice(Kind kind, Object pattern, boolean namesPlayer) {
        Message last() {
            return kind.messages.get(kind.count() - 1);
        }
    }

    private final List<Kind> kinds;
    private final Players players;
    private final @Nullable String ownId;

    /** @param ownId the id that the file has as {@code $me}, if it has one */
    Respawns(List<Kind> kinds, Players players, @Nullable String ownId) {
        this.kinds = kinds;
        this.players = players;
        this.ownId = ownId;
    }

    /** @param joins the kinds that joining takes, each with its template */
    List<DraftText.Item> replies(Map<Kind, Object> joins) {
        List<DraftText.Item> seen = joins.keySet().stream()
                .flatMap(join -> best(notices().filter(notice -> isAnsweredBy(notice, join)))
                        .map(notice -> reply(notice, joins.get(join), "the player joined again after this."))
                        .stream())
                .toList();
        if (!seen.isEmpty()) {
            return seen;
        }
        return spawn(joins)
                .flatMap(join -> best(notices().filter(notice -> notice.kind.count() == 1 && isFinal(notice)))
                        .map(notice -> reply(
                                notice, joins.get(join), "the player was gone after this, so a bot joins again.")))
                .stream()
                .toList();
    }

    /** Whether the players have something like hit points. */
    boolean canDie() {
        return players.table != null
                && players.table.fields(players.own).stream().anyMatch(field -> Hint.HEALTH.fits(field.key()));
    }

    private static DraftText.Item reply(Notice notice, @Nullable Object join, String why) {
        return new DraftText.Item(DraftText.keys("match", notice.pattern, "send", join), "Guess: " + why);
    }

    private static Optional<Notice> best(Stream<Notice> notices) {
        return notices.max(Comparator.comparing((Notice notice) -> Hint.DEATH.fits(notice.kind.name()))
                .thenComparing(
                        notice -> notice.namesPlayer || notice.kind.fields().isEmpty())
                .thenComparingInt(notice -> notice.kind.first().index()));
    }

    /** A message that all are sent when anyone dies counts only where it has the player's own id. */
    private Stream<Notice> notices() {
        return kinds.stream()
                .filter(kind -> !kind.sent() && !kind.marks.isEmpty())
                .filter(kind -> players.table == null || kind != players.table.kind)
                .flatMap(kind -> Stream.concat(
                        Stream.of(new Notice(kind, kind.pattern(), false)),
                        kind.fields().stream()
                                .filter(field -> field.depth() <= 2 && Origins.isPlain(field))
                                .flatMap(field -> aboutPlayer(kind, field).stream())));
    }

    private Optional<Notice> aboutPlayer(Kind kind, FieldPath field) {
        List<Message> own = kind.messages.stream()
                .filter(message -> Values.text(field.read(message.value())).equals(ownId))
                .toList();
        boolean isId = Hint.ID.fits(field.key()) || field.read(kind.typical()) instanceof String;
        Object pattern = kind.pattern(Map.of(field, "$me"));
        return own.isEmpty() || !isId || !"$me".equals(field.read(pattern))
                ? Optional.empty()
                : Optional.of(new Notice(new Kind(own, kind.marks), pattern, true));
    }

    /** Whether the client sent this message of the join again after each notice, unless its last life ended with it. */
    private boolean isAnsweredBy(Notice notice, Kind join) {
        int rejoins = join.count() - 1;
        return rejoins > 0
                && (notice.kind.count() == rejoins || (notice.kind.count() == rejoins + 1 && isFinal(notice)))
                && notice.kind.first().time() > join.first().time() + SHORTEST_LIFE
                && Exchanges.followed(
                                new Kind(notice.kind.messages.subList(0, rejoins), notice.kind.marks),
                                join,
                                REJOINED_WITHIN)
                        == 1;
    }

    /** Whether the player was last shown as this came, without having asked to leave. */
    private boolean isFinal(Notice notice) {
        if (players.own.isEmpty() || kinds.stream().anyMatch(kind -> kind.sent() && Hint.LEAVE.fits(kind.name()))) {
            return false;
        }
        double gone = players.own.get(players.own.size() - 1).message().time();
        boolean gameWentOn = players.table != null
                && Series.quantile(players.table.kind.times(), 1) > gone + SHORTEST_LIFE
                && (notice.namesPlayer || notice.kind.fields().isEmpty());
        return Math.abs(notice.last().time() - gone) < AT_ONCE && (gameWentOn || Hint.DEATH.fits(notice.kind.name()));
    }

    /** Of the join's messages before the player was first shown, the one with its name, or else the last. */
    private Optional<Kind> spawn(Map<Kind, Object> joins) {
        return joins.keySet().stream()
                .filter(join -> !players.own.isEmpty()
                        && join.first().index() < players.own.get(0).message().index())
                .max(Comparator.comparing(
                                (Kind join) -> DraftText.flow(joins.get(join)).contains("$name"))
                        .thenComparingInt(join -> join.first().index()));
    }
}
