package dev.tickwire.bots.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tickwire.bots.internal.game.file.model.DialectFile;
import dev.tickwire.bots.internal.game.recording.Entry;
import dev.tickwire.bots.internal.game.recording.Frame;
import dev.tickwire.bots.internal.game.recording.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Makes the recording of a simulated session, whose messages a test spells as any game might. */
final class Play {
    /** One tick: where the player is, the direction that it holds, and a second player who walks in a circle. */
    record Tick(int n, double x, double y, int dx, int dy, boolean turned, double otherX, double otherY) {
        double angle() {
            return Math.atan2(dy, dx);
        }

        boolean moving() {
            return dx != 0 || dy != 0;
        }
    }

    static final double START = 1_800_000_000;

    private static final int[][] MOVES = {
        {1, 0}, {0, 1}, {0, 0}, {-1, -1}, {-1, 0}, {0, -1}, {1, 1}, {0, 0}, {1, -1}, {0, 1}, {-1, 1}
    };

    final Entry socket = new Entry();
    int ticksPerMove = 14;
    private final List<Entry> requests = new ArrayList<>();
    private double now = START;

    Play(String url) {
        socket.url = url;
        socket.start = START + 1;
    }

    Play() {
        this("wss://game.example/");
    }

    /** JSON is written with single quotes here. */
    private static String json(String format, Object... values) {
        return String.format(Locale.ROOT, format, values).replace('\'', '"');
    }

    Entry request(String method, String url, String body, String answer) {
        Entry request = new Entry();
        request.method = method;
        request.url = url;
        request.status = 200;
        request.start = now += 0.1;
        request.request.body = json(body);
        request.response.body = json(answer);
        requests.add(request);
        return request;
    }

    Play send(String format, Object... values) {
        return frame(true, json(format, values));
    }

    Play receive(String format, Object... values) {
        return frame(false, json(format, values));
    }

    /** Plays 300 ticks of 50 ms. The player moves in a tick as it asked to in the one before. */
    Play ticks(Consumer<Tick> each) {
        double x = 120;
        double y = 80;
        double start = Math.max(now, socket.start) + 0.1;
        for (int n = 1; n <= 300; n++) {
            int[] move = MOVES[n / ticksPerMove % MOVES.length];
            now = start + n * 0.05;
            each.accept(new Tick(
                    n,
                    x,
                    y,
                    move[0],
                    move[1],
                    n == 1 || n % ticksPerMove == 0,
                    200 + 30 * Math.cos(n / 20.0),
                    90 + 30 * Math.sin(n / 20.0)));
            x += 2.5 * move[0];
            y += 2.5 * move[1];
        }
        return this;
    }

    /** Plays against a server that lists the player, whose id is 7, after another; and drafts. */
    String withInput(Path folder, Consumer<Tick> input) throws IOException {
        return receive("{'o':'hi','k':7}")
                .ticks(t -> {
                    receive(
                            "{'o':'w','f':%d,'l':[{'i':3,'h':100,'a':%f,'b':%f},{'i':7,'h':100,'a':%f,'b':%f}]}",
                            9000 + t.n(), t.otherX(), t.otherY(), t.x(), t.y());
                    input.accept(t);
                })
                .draft(folder);
    }

    /** Drafts, and has the file's own reader check the result. */
    String draft(Path folder) throws IOException {
        Draft result = Drafter.draft(new Recording(requests, List.of(socket)));
        if (result.gaps().isEmpty()) {
            DialectFile.read(Files.writeString(folder.resolve("game.yaml"), result.yaml()), name -> "")
                    .requireDefined(name -> false);
        }
        return result.yaml();
    }

    private Play frame(boolean sent, String text) {
        now = Math.max(now, socket.start) + 0.002;
        socket.frames.add(new Frame(now, sent, true, text.getBytes(UTF_8)));
        return this;
    }
}
