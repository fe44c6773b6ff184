package dev.tickwire.bots.rules;

import dev.tickwire.bots.Account;
import dev.tickwire.bots.internal.game.file.codec.Json;
import dev.tickwire.bots.internal.game.file.codec.Limits;
import dev.tickwire.bots.rules.Finding.Kind;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A JSON game that keeps every rule, but for one fault. It knows no transport, and runs on one thread. */
final class SmallGame {
    static final Duration TICK = Duration.ofMillis(50);

    static final String FILE = """
            linger: 1s
            join:
              - send: {t: join, auth: $auth, key: $key}
                until: {t: welcome}
                save: {me: id}
            input: {t: move, id: $me, seq: $seq, dx: $dx, dy: $dy}
            state: {match: {t: state}, players: players, id: id, pos: [x, y], ack: seq}
            actions:
              chat: {every: 1s, send: {t: chat, text: $text}}
            replies:
              - {match: {t: ping}, send: {t: pong}}
            leave:
              - send: {t: bye}
            """;

    static final List<Account> ACCOUNTS = IntStream.rangeClosed(1, 3)
            .mapToObj(number -> new Account("player" + number, "key-of-player-" + number, "the-right-password"))
            .toList();

    private static final int INPUTS_A_TICK = 20;
    private static final int SILENT_TICKS = 200;

    /** Each fault, with the check that must find it and how. */
    enum Fault {
        NONE(GameCheck.FLOOD, Kind.PASSED, ""),
        EXITS_ON_EMPTY(GameCheck.MALFORMED_FRAMES, Kind.HARMED, "after an empty message, the server exited"),
        EXITS_ON_CUT(GameCheck.MALFORMED_FRAMES, Kind.HARMED, "after the first 1 of the"),
        EXITS_ON_NULL_KEY(GameCheck.WRONG_JOIN_FIELDS, Kind.HARMED, "(with key: null), the server exited"),
        EXITS_A_TICK_AFTER_NULL_SEQ(GameCheck.WRONG_INPUT_FIELDS, Kind.HARMED, "(with seq: null), the server exited"),
        FREEZES_ON_LIST_AS_TEXT(
                GameCheck.WRONG_OTHER_FIELDS, Kind.HARMED, "(with text: []), an honest bot got no update"),
        EXITS_ON_HUGE(GameCheck.HUGE_MESSAGE, Kind.HARMED, "of the letter a, the server exited"),
        STALLS_IN_A_FLOOD(GameCheck.FLOOD, Kind.HARMED, "after a flood of"),
        TAKES_A_FLOOD(GameCheck.FLOOD, Kind.WARNING, "acknowledged the last"),
        WAITS_FOR_EVERY_PONG(GameCheck.READS_NOTHING, Kind.HARMED, "stopped reading"),
        TAKES_INFINITY(GameCheck.NOT_FINITE, Kind.BROKEN, "an honest bot was sent"),
        KEEPS_LEAVERS(GameCheck.LEAVES, Kind.BROKEN, "after it left"),
        KEEPS_RESET(GameCheck.IS_RESET, Kind.BROKEN, "after it reset"),
        KEEPS_SILENT(GameCheck.FALLS_SILENT, Kind.BROKEN, "after it fell silent"),
        KEEPS_UNJOINED(GameCheck.NEVER_JOINS, Kind.BROKEN, "still open"),
        CHECKS_NO_SECRET(GameCheck.SPOILS_SECRETS, Kind.BROKEN, "$auth and $key"),
        CHECKS_ONE_SECRET(GameCheck.SPOILS_SECRETS, Kind.WARNING, "secret was $key"),
        MOVES_ON_EACH_INPUT(GameCheck.SPEEDS, Kind.BROKEN, "units a second"),
        TRUSTS_THE_ID(GameCheck.FORGES_ID, Kind.BROKEN, "when another sent");

        final GameCheck check;
        final Kind kind;
        final String text;

        Fault(GameCheck check, Kind kind, String text) {
            this.check = check;
            this.kind = kind;
            this.text = text;
        }
    }

    final class Client {
        private final Consumer<String> out;
        private final Runnable hangUp;
        private final long connectedAt = ticks;
        private long id;
        private long heardAt = ticks;
        private long pongAt = ticks;
        private int inputs;
        private Object seq = 0L;
        private double x;
        private double y;
        private double dx;
        private double dy;
        private boolean open = true;

        Client(Consumer<String> out, Runnable hangUp) {
            this.out = out;
            this.hangUp = hangUp;
            clients.add(this);
        }

        void received(String text) {
            heardAt = ticks;
            if (exited || !open) {
                return;
            } else if (++inputs > INPUTS_A_TICK && fault != Fault.TAKES_A_FLOOD) {
                stalledUntil = fault == Fault.STALLS_IN_A_FLOOD && inputs > 150 ? ticks + 40 : stalledUntil;
                return;
            } else if (text.length() > 4096) {
                exitIf(Fault.EXITS_ON_HUGE, true);
                return;
            }
            exitIf(Fault.EXITS_ON_EMPTY, text.isEmpty());
            exitIf(Fault.EXITS_ON_CUT, text.equals("{"));
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            if (Json.tryRead(bytes, 0, bytes.length, new Limits()) instanceof Map<?, ?> message) {
                take(message);
            } else {
                drop();
            }
        }

        void closed(boolean reset) {
            open = false;
            // A player that is kept drifts away.
            dx = 1;
            if (id == 0 || (fault != Fault.KEEPS_LEAVERS && !(reset && fault == Fault.KEEPS_RESET))) {
                clients.remove(this);
            }
        }

        private void take(Map<?, ?> message) {
            switch (String.valueOf(message.get("t"))) {
                case "join" -> join(message);
                case "move" -> move(message);
                case "pong" -> pongAt = ticks;
                case "bye" -> {
                    closed(false);
                    hangUp.run();
                }
                case "chat" -> {
                    if (fault == Fault.FREEZES_ON_LIST_AS_TEXT && message.get("text") instanceof List) {
                        stalledUntil = Long.MAX_VALUE;
                    }
                }
                default -> {}
            }
        }

        private void join(Map<?, ?> message) {
            exitIf(Fault.EXITS_ON_NULL_KEY, message.containsKey("key") && message.get("key") == null);
            boolean auth = ACCOUNTS.get(0).auth().equals(message.get("auth"));
            boolean key = ACCOUNTS.stream().anyMatch(account -> account.key().equals(message.get("key")));
            if (fault == Fault.CHECKS_NO_SECRET || (auth && (key || fault == Fault.CHECKS_ONE_SECRET))) {
                id = id == 0 ? ++lastId : id;
                send(Map.of("t", "welcome", "id", id));
            } else {
                drop();
            }
        }

        private void move(Map<?, ?> input) {
            if (fault == Fault.EXITS_A_TICK_AFTER_NULL_SEQ && input.containsKey("seq")) {
                seq = input.get("seq");
            }
            if (input.get("seq") instanceof Long number
                    && input.get("dx") instanceof Number alongX
                    && input.get("dy") instanceof Number alongY
                    && (Math.hypot(alongX.doubleValue(), alongY.doubleValue()) < 2 || fault == Fault.TAKES_INFINITY)) {
                Client moved = clients.stream()
                        .filter(each -> fault == Fault.TRUSTS_THE_ID
                                && Long.valueOf(each.id).equals(input.get("id")))
                        .findFirst()
                        .orElse(this);
                moved.seq = number;
                moved.dx = alongX.doubleValue();
                moved.dy = alongY.doubleValue();
                if (fault == Fault.MOVES_ON_EACH_INPUT) {
                    step();
                }
            }
        }

        private void step() {
            x += dx / 5;
            y += dy / 5;
        }

        private void drop() {
            open = false;
            clients.remove(this);
            hangUp.run();
        }

        private void send(Object message) {
            if (open) {
                out.accept(new String(Json.write(message), StandardCharsets.UTF_8));
            }
        }
    }

    /** How far a player sees, or 0 for no limit. */
    double range;

    private final Fault fault;
    private final List<Client> clients = new ArrayList<>();
    private volatile boolean exited;
    private long ticks;
    private long stalledUntil;
    private long lastId;

    SmallGame(Fault fault) {
        this.fault = fault;
    }

    String ending() {
        return exited ? "exited with status 1" : null;
    }

    void stop() {
        List.copyOf(clients).forEach(Client::drop);
    }

    void tick() {
        ticks++;
        for (Client client : List.copyOf(clients)) {
            client.inputs = 0;
            exitIf(Fault.EXITS_A_TICK_AFTER_NULL_SEQ, client.seq == null);
            if (client.id == 0
                    ? ticks - client.connectedAt > SILENT_TICKS && fault != Fault.KEEPS_UNJOINED
                    : ticks - Math.min(client.heardAt, client.pongAt) > SILENT_TICKS && fault != Fault.KEEPS_SILENT) {
                client.drop();
            } else if (ticks % 5 == 0 && client.id != 0) {
                client.send(Map.of("t", "ping"));
            }
        }
        List<Client> players = clients.stream().filter(client -> client.id != 0).toList();
        boolean waiting =
                fault == Fault.WAITS_FOR_EVERY_PONG && players.stream().anyMatch(each -> ticks - each.pongAt > 15);
        if (exited || waiting || ticks < stalledUntil) {
            return;
        }
        if (fault != Fault.MOVES_ON_EACH_INPUT) {
            players.forEach(Client::step);
        }
        for (Client viewer : players) {
            List<?> shown = players.stream()
                    .filter(each -> range == 0 || Math.hypot(each.x - viewer.x, each.y - viewer.y) <= range)
                    .map(each -> Map.of("id", each.id, "x", each.x, "y", each.y, "seq", each.seq))
                    .toList();
            viewer.send(Map.of("t", "state", "players", shown));
        }
    }

    private void exitIf(Fault cause, boolean met) {
        if (met && fault == cause) {
            exited = true;
            stop();
        }
    }
}
