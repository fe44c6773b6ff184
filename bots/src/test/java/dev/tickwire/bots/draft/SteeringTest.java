package dev.tickwire.bots.draft;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients that spell the same moves in other ways, with names that give nothing away. */
class SteeringTest {
    @TempDir
    Path folder;

    private final Play play = new Play();

    @Test
    void findsKeysThePlayersAndTheOwnIdByTheMotion() throws IOException {
        assertThat(play.withInput(
                        folder,
                        t -> play.send(
                                "{'o':'in','q':%d,'k':[%b,%b,%b,%b]}",
                                t.n(), t.dx() > 0, t.dy() < 0, t.dx() < 0, t.dy() > 0)))
                .contains(
                        "input: {o: in, q: $seq, k: [$right, $up, $left, $down]}",
                        "save: {me: k}",
                        "match: {o: w}",
                        "players: l",
                        "id: i",
                        "pos: [a, b]",
                        "rate: 20")
                .doesNotContain("ownAck");
    }

    @Test
    void findsKeysThatAreBits() throws IOException {
        assertThat(play.withInput(
                        folder,
                        t -> play.send(
                                "[4,%d]",
                                (t.dx() < 0 ? 1 : 0)
                                        + (t.dx() > 0 ? 2 : 0)
                                        + (t.dy() < 0 ? 4 : 0)
                                        + (t.dy() > 0 ? 8 : 0))))
                .contains("input: [4, \"$(up * 4 + down * 8 + left * 1 + right * 2)\"]");
    }

    @Test
    void findsADirectionThatIsANumber() throws IOException {
        assertThat(play.withInput(
                        folder,
                        t -> play.send(
                                "{'o':'c2s_go','n':%d}", t.dx() != 0 ? 3 - t.dx() : t.dy() != 0 ? 2 + t.dy() : 0)))
                .contains("o: c2s_go", "(left * 4 + (1 - left) * 2)", "(up * 1 + (1 - up) * 3)");
    }

    @Test
    void findsAHeadingInDegreesFromTheTop() throws IOException {
        assertThat(play.withInput(
                        folder,
                        t -> play.send(
                                "{'o':'aim','r':%f,'g':%b}", (Math.toDegrees(t.angle()) + 450) % 360, t.moving())))
                .contains("r: \"$(atan2(-dx, dy) * 57.29578 + 180)\"", "g: true");
    }

    @Test
    void findsAScaledDirectionAndTheClock() throws IOException {
        assertThat(play.withInput(
                        folder,
                        t -> play.send(
                                "{'o':'go','u':%d,'w':%d,'c':%d}",
                                100 * t.dx(), -100 * t.dy(), Math.round(Play.START * 1000) + 50L * t.n())))
                .contains("input: {o: go, u: \"$(round(dx * 100))\", w: \"$(round(-dy * 100))\", c: $time}");
    }

    @Test
    void findsADirectionThatSeldomChanged() throws IOException {
        play.ticksPerMove = 76;

        assertThat(play.withInput(folder, t -> play.send("{'o':'go','u':%d,'w':%d}", 100 * t.dx(), 100 * t.dy())))
                .contains("input: {o: go, u: \"$(round(dx * 100))\", w: \"$(round(dy * 100))\"}");
    }

    @Test
    void findsADirectionThatIsSometimesTheLargestNumber() throws IOException {
        assertThat(play.withInput(folder, t -> {
                    double far = t.turned() ? Double.MAX_VALUE : 200;
                    play.send("{'o':'go','u':%s,'w':%s}", far * t.dx(), far * t.dy());
                }))
                .contains("input: {o: go, u: \"$(round(dx * 200))\", w: \"$(round(dy * 200))\"}");
    }

    @Test
    void findsMessagesThatTellOfOneKeyEach() throws IOException {
        Map<String, Boolean> held = new HashMap<>();
        assertThat(play.withInput(
                        folder,
                        t -> new TreeMap<>(Map.of("n", t.dy() < 0, "s", t.dy() > 0, "w", t.dx() < 0, "e", t.dx() > 0))
                                .forEach((key, down) -> {
                                    if (!down.equals(held.getOrDefault(key, false))) {
                                        held.put(key, down);
                                        play.send("{'o':'key','which':'%s','on':%b}", key, down);
                                    }
                                })))
                .contains(
                        "inputs:",
                        "{o: key, which: n, on: $up}",
                        "{o: key, which: s, on: $down}",
                        "{o: key, which: w, on: $left}",
                        "{o: key, which: e, on: $right}");
    }

    @Test
    void findsAnInputThatIsSentOnlyOnAChangeAmongBusierMessages() throws IOException {
        assertThat(play.withInput(folder, t -> {
                    play.send("{'o':'look','r':%f}", Math.sin(t.n() / 3.0));
                    if (t.turned()) {
                        play.send("{'o':'walk','u':%d,'w':%d}", t.dx(), t.dy());
                    }
                }))
                .contains("inputs:\n  - {o: walk, u: \"$(round(dx))\", w: \"$(round(dy))\"}", "look:");
    }

    @Test
    void findsAClickToWalkTo() throws IOException {
        assertThat(play.withInput(folder, t -> {
                    if (t.turned()) {
                        play.send("{'o':'to','u':%f,'w':%f}", t.x() + 35 * t.dx(), t.y() + 35 * t.dy());
                    }
                }))
                .containsPattern("\\{o: to, u: \"\\$\\(x \\+ dx \\* [\\d.]+\\)\", w: \"\\$\\(y \\+ dy");
    }
}
