package dev.tickwire.bots.draft;

import static java.util.Objects.requireNonNull;

import dev.tickwire.bots.internal.game.file.codec.Json;
import dev.tickwire.bots.internal.game.recording.Entry;
import dev.tickwire.bots.internal.game.recording.Frame;
import dev.tickwire.bots.internal.game.recording.Recording;
import dev.tickwire.common.NoVerdictException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Drafts a dialect file from one socket of a recording. */
final class Drafter {

    private final Entry socket;
    private final Format format;
    private final List<Message> messages;
    private final List<Kind> kinds;
    private final Players players;
    private final @Nullable String codecId;
    private final Origins origins = new Origins();
    private final DraftText text = new DraftText();
    private String url = "";

    private Drafter(Entry socket, List<Entry> requests) {
        this.socket = socket;
        format = Format.of(socket, requests);
        Traffic traffic = format.traffic();
        messages = traffic == null ? List.of() : traffic.messages;
        codecId = format.codec().equals(Format.COLYSEUS)
                ? socket.query().get("sessionId")
                : traffic == null || traffic.codecId == null ? null : traffic.codecId.toString();
        kinds = Kinds.of(messages, privateTexts(requests));
        players = new Players(kinds, codecId);
        write(requests);
    }

    /** Drafts from the socket that is most like a game's. */
    static Draft draft(Recording recording) {
        Draft best = null;
        int bestEvidence = -1;
        NoVerdictException unsupported = null;
        for (Entry socket : recording.sockets()) {
            try {
                Drafter drafter = new Drafter(socket, recording.requests());
                if (drafter.evidence() > bestEvidence) {
                    bestEvidence = drafter.evidence();
                    best = new Draft(
                            drafter.text.toString(),
                            drafter.url,
                            drafter.text.gaps(),
                            drafter.text.warnings(),
                            List.copyOf(drafter.origins.secrets()));
                }
            } catch (NoVerdictException tooOld) {
                unsupported = tooOld;
            }
        }
        if (unsupported != null && bestEvidence <= 0) {
            throw unsupported;
        }
        return requireNonNull(best);
    }

    /** The texts under the keys of names and secrets. A message's first field may be its kind, whatever its key. */
    private Set<String> privateTexts(List<Entry> requests) {
        Stream<Object> asked = Stream.concat(
                Stream.of(socket.query()),
                requests.stream()
                        .filter(request -> Hint.LOGIN.fits(request.path()))
                        .map(request -> Json.orNull(request.request.body)));
        return Stream.concat(
                        asked.flatMap(value -> FieldPath.leaves(value).entrySet().stream()),
                        messages.stream()
                                .limit(50)
                                .flatMap(message -> FieldPath.leaves(message.value()).entrySet().stream()
                                        .skip(1)))
                .filter(leaf -> leaf.getValue() instanceof String text && text.length() > 3)
                .filter(leaf -> Stream.of(Hint.NAME, Hint.TOKEN, Hint.PASSWORD)
                        .anyMatch(hint -> hint.fits(leaf.getKey().key())))
                .map(leaf -> leaf.getValue().toString())
                .collect(Collectors.toSet());
    }

    private int evidence() {
        // A busy socket that cannot be read is likelier the game than a chat that can.
        return (players.table == null ? 0 : 2)
                + (players.own.isEmpty() ? 0 : 1)
                + (players.controls == null ? 0 : players.controls.strength() > 0 ? 2 : 0)
                + (format.traffic() == null
                                && socket.frames.stream().filter(Frame::sent).count() > 50
                        ? 3
                        : 0);
    }

    private void write(List<Entry> requests) {
        noteNames();
        Connecting connecting = new Connecting(socket, format, requests, origins);
        connecting.begin();
        offerMessages();
        Map<String, Object> lastSaves = new LinkedHashMap<>();
        List<Kind> others = new ArrayList<>(kinds.stream()
                .filter(kind -> kind.sent() && (players.controls == null || kind != players.controls.kind()))
                .toList());
        Map<Kind, Kind> causes = new LinkedHashMap<>();
        others.forEach(kind -> Exchanges.cause(kind, kinds).ifPresent(cause -> causes.put(kind, cause)));
        others.removeAll(causes.keySet());

        Joining joining = new Joining(kinds, others, players, origins);
        joining.resolve();
        others.removeAll(joining.templates().keySet());
        boolean knowsOwnId = saveOwnId(lastSaves);

        Sends sends = new Sends(origins, players, knowsOwnId);
        Inputs inputs = players.controls == null ? null : new Inputs(players.controls, sends);
        if (inputs != null) {
            saveStart(inputs, lastSaves);
        }
        Actions actions = new Actions(kinds, sends, origins);
        causes.forEach(actions::reply);
        Respawns respawns = new Respawns(kinds, players, knowsOwnId ? players.ownId : null);
        List<DraftText.Item> rejoins = respawns.replies(joining.templates());
        actions.addReplies(rejoins);
        List<Kind> answers = kinds.stream()
                .filter(kind -> players.table == null || kind != players.table.kind)
                .toList();
        others.forEach(kind -> actions.other(kind, answers, messages, knowsOwnId ? players.ownId : null));
        connecting.finish();

        url = connecting.url();
        StateRules state = players.table == null ? null : new StateRules(players, players.table, kinds);
        writeHead();
        if (inputs != null) {
            inputs.rate(text);
        }
        if (state != null) {
            state.tickRate(text);
        }
        connecting.write(text);
        text.list("join", joining.steps(lastSaves, socket.endpoint().udp()));
        if (format.traffic() == null) {
            ByteEvidence.write(format.frames(), text);
        } else {
            writePlay(inputs, state, knowsOwnId);
            actions.write(text);
        }
        if (rejoins.isEmpty() && respawns.canDie()) {
            text.warning(
                    "players seem able to die, but the recording shows no way back, so a load test may fail on dead bots. If a player must ask to respawn, record again, die once and play on; or add that to `replies`.");
        }
    }

    private void writeHead() {
        text.comment("Drafted from a recording. Check each guess with: tickwire try --dialect FILE --url " + url);
        if (!origins.secrets().isEmpty()) {
            text.comment("Recorded values that may be private are left out. Give " + secrets()
                    + " with --accounts (or $auth with --auth-env), or write those that are no secret back in.");
        }
        if (format.traffic() != null) {
            text.key("codec", format.codec(), "");
        }
        format.keys()
                .forEach((key, value) -> text.key(
                        key,
                        value,
                        switch (key) {
                            case "framing" -> "Guess: it cuts the stream where the reads ended.";
                            case "batch" -> "Guess: the server sends lists of messages.";
                            default -> "Guess: these fields contain JSON.";
                        }));
        if (!socket.endpoint().webSocket()
                && !socket.endpoint().udp()
                && !format.keys().containsKey("framing")) {
            text.gap("no `framing` fits the stream, so each read is taken as a message.");
        }
    }

    private String secrets() {
        return origins.secrets().stream().map(name -> "$" + name).collect(Collectors.joining(", "));
    }

    private void writePlay(@Nullable Inputs inputs, @Nullable StateRules state, boolean knowsOwnId) {
        if (inputs == null) {
            text.gap(
                    "no `input`: the client sent nothing often. Record again, and keep moving. " + summary(true),
                    "input",
                    gap -> gap);
        } else {
            inputs.write(text);
        }
        if (state == null) {
            text.gap(
                    "no `state`: no message shows something with an id that moves. Record again, keep moving, and have a second player move nearby. "
                            + summary(false),
                    "state",
                    gap -> Map.of("match", gap));
            return;
        }
        state.write(text, knowsOwnId);
        if (!knowsOwnId) {
            text.gap(
                    "no message gave the player its own id. Add `save: {me: PATH}` to the step of `join` that has it.");
        }
    }

    private String summary(boolean sent) {
        String seen = kinds.stream()
                .filter(kind -> kind.sent() == sent)
                .limit(12)
                .map(kind -> DraftText.flow(kind.pattern()) + " x" + kind.count())
                .collect(Collectors.joining(", "));
        return seen.isEmpty() ? "" : (sent ? "Sent: " : "Received: ") + seen + ".";
    }

    /** What is given or shown as a player's name or id is one wherever else it stands. */
    private void noteNames() {
        for (Kind kind : kinds) {
            for (Message message : Series.spread(kind.messages, 5)) {
                FieldPath.leaves(message.value()).forEach((path, leaf) -> {
                    if (leaf instanceof String name
                            && Hint.NAME.fits(path.key())
                            && !Hint.ROOM.fits(path.toString())
                            && !kind.marks.containsKey(path)
                            && (!kind.sent() || path.key().matches("(?i)(user|nick|player)?_?name|nick"))) {
                        origins.playerName(name);
                    }
                });
            }
        }
        players.tables.stream()
                .filter(players::holdsPlayers)
                .flatMap(table -> table.tracks.keySet().stream())
                .filter(id -> !id.matches("\\d+"))
                .forEach(origins::playerName);
    }

    /** A step can wait only for the first message of a kind. */
    private void offerMessages() {
        Set<String> sent = new HashSet<>();
        for (Kind kind : kinds) {
            if (kind.sent()) {
                FieldPath.leaves(kind.first().value()).values().stream()
                        .filter(String.class::isInstance)
                        .forEach(leaf -> sent.add(leaf.toString()));
            } else if (players.table == null || kind != players.table.kind) {
                origins.offer(
                        kind,
                        kind.first().time(),
                        kind.first().value(),
                        value -> sent.contains(value) || kind.marks.containsValue(value));
            }
        }
        if (codecId != null && codecId.equals(players.ownId)) {
            origins.bind(codecId, "$me");
        }
    }

    private boolean saveOwnId(Map<String, Object> lastSaves) {
        String id = players.ownId;
        if (id == null || id.equals(codecId)) {
            return id != null;
        }
        Optional<Players.Place> announced = players.announcement();
        Optional<String> known = announced.isPresent()
                ? Optional.empty()
                : origins.bound(id).or(() -> origins.fromServer(id, "id", Double.MAX_VALUE));
        announced.ifPresent(place -> origins.saves(place.kind()).put("me", place.path()));
        known.ifPresent(variable -> lastSaves.put("me", variable));
        return announced.isPresent() || known.isPresent();
    }

    private void saveStart(Inputs inputs, Map<String, Object> lastSaves) {
        double playing =
                players.controls == null ? 0 : players.controls.kind().first().time();
        Kind joined = players.announcement()
                .map(Players.Place::kind)
                .or(() -> kinds.stream()
                        .filter(kind -> !kind.sent()
                                && kind.count() == 1
                                && kind.first().time() <= playing)
                        .findFirst())
                .orElse(null);
        inputs.start(joined)
                .forEach((axis, from) -> (from instanceof FieldPath && joined != null
                                ? origins.saves(joined)
                                : lastSaves)
                        .put(axis, from));
    }
}
