package dev.tickwire.bots.draft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.bots.internal.game.recording.Frame;
import dev.tickwire.net.Framing;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Games that spell the same play in other ways, with names that give nothing away. */
class DrafterTest {
    @TempDir
    Path folder;

    private final Play play = new Play();

    @Test
    void keepsANameOutThatStartsEveryMessage() throws IOException {
        play.socket.url += "?user=ermintrude";

        assertThat(play.withInput(folder, t -> play.send("['ermintrude',%f]", t.angle())))
                .contains("input: [$name, ")
                .doesNotContain("ermintrude");
    }

    @Test
    void neverFailsOnARecordingWithValuesOfAnyType() throws IOException {
        List<String> odd = List.of(
                "null", "[]", "{}", "\"$x: #\"", "1e999", "-0.5", "true", "[[]]", "{\"\":{}}", "18446744073709551615");
        Random random = new Random(1);
        play.withInput(
                folder,
                t -> play.send(
                        t.n() % 50 == 1 ? "{'o':'say','u':[%d,%d]}" : "{'o':'go','u':%d,'w':%d}", t.dx(), t.dy()));
        List<Frame> sound = List.copyOf(play.socket.frames.subList(0, 120));
        for (int run = 0; run < 30; run++) {
            double share = random.nextDouble() * random.nextDouble();
            play.socket.frames.clear();
            for (Frame frame : sound.subList(0, 1 + random.nextInt(sound.size()))) {
                String text = Pattern.compile("(?<=:)(-?[\\d.]+|\"\\w+\")")
                        .matcher(new String(frame.bytes(), UTF_8))
                        .replaceAll(value -> Matcher.quoteReplacement(
                                random.nextDouble() < share ? odd.get(random.nextInt(odd.size())) : value.group()));
                play.socket.frames.add(new Frame(frame.time(), frame.sent(), true, text.getBytes(UTF_8)));
            }

            assertThat(play.draft(folder)).contains("codec: json");
        }
    }

    @Test
    void tellsPlayersFromBulletsAndTheAckFromTheTick() throws IOException {
        play.receive("{'Init':{'you':'k3J9xQ2a'}}")
                .ticks(t -> play.receive(
                                "{'Snap':{'tick':%d,'got':%d,'shots':[{'id':'b1','p':[%f,%f]}],'ents':{'k3J9xQ2a':{'v':[%d,%d],'p':[%f,%f]}}}}",
                                t.n() - 1, t.n() - 1 - t.n() % 2, t.otherX(), t.otherY(), t.dx(), t.dy(), t.x(), t.y())
                        .send("{'Steer':{'no':%d,'dir':[%d,%d]}}", t.n(), t.dx(), t.dy()));

        assertThat(play.draft(folder))
                .contains(
                        "until: {Init: {}}",
                        "save: {me: Init.you}",
                        "players: Snap.ents",
                        "pos: [\"p[0]\", \"p[1]\"]",
                        "ownAck: Snap.got")
                .doesNotContain("k3J9xQ2a");
    }

    @Test
    void readsAServerThatOnlyRelaysTheOthersPositions() throws IOException {
        play.send("{'c':1,'who':'Ermintrude'}")
                .receive("{'c':2,'pid':4,'at':[120,5,80],'all':[{'pid':2,'at':[230,5,90],'who':'Brunhilde'}]}")
                .ticks(t -> {
                    play.send("{'c':3,'at':[%f,5,%f]}", t.x(), t.y());
                    if (t.n() < 250) {
                        play.receive("{'c':4,'pid':2,'at':[%f,5,%f]}", t.otherX(), t.otherY());
                    } else if (t.n() == 250) {
                        play.receive("{'c':5,'pid':2}");
                    }
                });

        assertThat(play.draft(folder))
                .contains(
                        "send: {c: 1, who: $name}",
                        "me: pid",
                        "x: \"at[0]\"",
                        "input: {c: 3, at: [$x, $y, $z]}",
                        "tickRate: 0",
                        "match: {c: 4}",
                        "players: all",
                        "left: {match: {c: 5}, id: pid}")
                .doesNotContain("Ermintrude", "Brunhilde");
    }

    @Test
    void takesNoOtherPlayerForItselfWhoKeepsStepAlongOneAxis() throws IOException {
        play.receive("{'c':2,'pid':4}")
                .ticks(t -> play.send("{'c':3,'x':%f,'y':%f}", t.x(), t.y())
                        .receive("{'c':4,'pid':2,'x':%f,'y':%f}", t.otherX(), t.x()));

        assertThat(play.draft(folder)).contains("until: {c: 2}", "me: pid", "input: {c: 3, x: $x, y: $y}");
    }

    @Test
    void readsASocketIoRelayInANamespace() throws IOException {
        Play io = new Play("wss://game.example/rt/?EIO=4&transport=websocket&nick=Ermintrude");
        io.receive("0{'sid':'e1'}")
                .send("40/arena,{'ticket':'s3cr3t-T1cket'}")
                .receive("40/arena,{'sid':'AbCdEfGh12345678AAAB'}")
                .receive(
                        "42/arena,['everyone',{'AbCdEfGh12345678AAAB':{'x':120,'y':80,'playerId':'AbCdEfGh12345678AAAB'}}]")
                .ticks(t -> {
                    io.send("42/arena,['moved',{'x':%f,'y':%f,'rotation':0}]", t.x(), t.y());
                    io.receive(
                            t.n() == 300
                                    ? "42/arena,['gone','ZyXwVuTs87654321AAAD']"
                                    : "42/arena,['other',{'x':%f,'y':%f,'playerId':'ZyXwVuTs87654321AAAD'}]",
                            t.otherX(),
                            t.otherY());
                });

        assertThat(io.draft(folder))
                .contains(
                        "path: \"/rt/?nick=${name}\"",
                        "namespace: /arena",
                        "auth: {ticket: $auth}",
                        "data: {x: $x, y: $y, rotation: 0}",
                        "id: data.playerId",
                        "left: {match: {event: gone}, id: data}")
                .doesNotContain("Ermintrude", "s3cr3t", "AAAB", "AAAD", "me:");
    }

    @Test
    void unpacksBatchesAndEmbeddedJson() throws IOException {
        play.receive("[{'op':'you','id':7}]")
                .ticks(t -> play.receive(
                                "[{'op':'at','body':'{\\'id\\':7,\\'x\\':%f,\\'y\\':%f}'},{'op':'clock','t':%d}]",
                                t.x(), t.y(), t.n())
                        .send("{'op':'go','body':'{\\'a\\':%f}'}", t.angle()));

        assertThat(play.draft(folder))
                .contains(
                        "batch: \"@\"",
                        "embedded: {body: text}",
                        "pos: [body.x, body.y]",
                        "input: {op: go, body: {a: \"$(atan2(dy, dx))\"}}");
    }

    @Test
    void findsItselfByItsNameAmongPositionsThatAreText() throws IOException {
        play.send("{'type':'enter','nick':'Ermintrude','gameId':'x81k'}")
                .ticks(t -> play.receive(
                                "{'type':'all','list':[{'id':12,'nick':'Ermintrude','x':'%.2f','y':'%.2f'}]}",
                                t.x(), t.y())
                        .send("{'type':'go','u':%d,'w':%d}", t.dx(), t.dy()));

        assertThat(play.draft(folder))
                .contains("nick: $name, gameId: $room", "save: {me: $name}", "id: nick", "pos: [x, y]")
                .doesNotContain("GAP");
    }

    @Test
    void assumesThatAListBesideThePlayerItselfShowsOnlyPartOfTheWorld() throws IOException {
        play.ticks(t -> play.receive(
                        "{'t':'view','self':{'id':9,'x':%1$f,'y':%2$f},'near':[{'id':9,'x':%1$f,'y':%2$f}],'food':[{'id':77,'x':%3$f,'y':%2$f}]}",
                        t.x(), t.y(), t.x() + 80)
                .send("{'t':'go','u':%d,'w':%d}", t.dx(), t.dy()));

        assertThat(play.draft(folder)).contains("range: 40");
    }

    @Test
    void readsAServerThatAnswersEachInputAndRepeatsTheGoodbye() throws IOException {
        play.send("{'m':'JOIN','username':'Zelda'}")
                .receive("{'m':'JOIN','color':3}")
                .ticks(t -> {
                    if (t.n() % 7 == 0) {
                        play.send("{'m':'AT','username':'Zelda','p':[%f,%f]}", t.x(), t.y())
                                .receive("{'m':'AT','players':{'Zelda':{'p':[%f,%f]}}}", t.x(), t.y());
                    }
                })
                .send("{'m':'LEAVE','username':'Zelda'}")
                .receive("{'m':'LEAVE','username':'Zelda'}");

        assertThat(play.draft(folder))
                .contains("until: {m: JOIN}", "save: {me: $name, x: ", "p[0], p[1]: the position")
                .doesNotContain("until: {m: LEAVE}", "Zelda");
    }

    @Test
    void findsHowFarAPlayerSees() throws IOException {
        play.ticks(t -> {
            String other = String.format(Locale.ROOT, "{'id':5,'x':%f,'y':%f}", t.otherX(), t.otherY());
            play.receive(
                            "{'t':'view','self':{'id':9,'x':%f,'y':%f},'near':[%s]}",
                            t.x(), t.y(), Math.hypot(t.x() - t.otherX(), t.y() - t.otherY()) < 70 ? other : "")
                    .send("{'t':'go','u':%d,'w':%d}", t.dx(), t.dy());
        });

        assertThat(play.draft(folder))
                .contains("players: \"[self, near][]\"", "save: {me: self.id}")
                .containsPattern("range: 6\\d")
                .doesNotContain("partial");
    }

    @Test
    void assumesThatAPlayerWhoWasAloneSeesOnlyPartOfTheWorld() throws IOException {
        play.ticks(t -> play.receive(
                        "{'t':'view','self':{'id':9,'x':%f,'y':%f,'hp':3,'aim':0},'near':[],'shots':[{'id':77,'x':%f,'y':%f}]}",
                        t.x(), t.y(), t.x() + 80, t.y())
                .send("{'t':'go','u':%d,'w':%d}", t.dx(), t.dy()));

        assertThat(play.draft(folder)).contains("players: \"[self, near][]\"", "range: 40");
    }

    @Test
    void readsMessagesThatHaveNoType() throws IOException {
        play.receive("{'id':'u81'}")
                .ticks(t -> play.receive("{'u81':{'x':%f,'y':%f},'u5':{'x':1,'y':2}}", t.x(), t.y())
                        .send("{'h':%d,'v':%d}", t.dx(), t.dy()));

        assertThat(play.draft(folder))
                .contains("players: \"@\"", "save: {me: id}", "input: {h: \"$(round(dx))\"")
                .doesNotContain("u81", "u5");
    }

    @Test
    void tellsPingsThatAreAnsweredFromPingsThatAreAsked() throws IOException {
        assertThat(play.withInput(folder, t -> {
                    play.send("{'o':'go','u':%d,'w':%d}", t.dx(), t.dy());
                    if (t.n() % 40 == 0) {
                        play.receive("{'o':'there','c':%d}", 31 * t.n()).send("{'o':'here','e':%d}", 31 * t.n());
                    } else if (t.n() % 40 == 20) {
                        play.send("{'o':'ask','j':%d}", t.n() / 40).receive("{'o':'told','j':%d}", t.n() / 40);
                    }
                }))
                .contains(
                        "match: {o: there}\n    save: {c: c}\n    send: {o: here, e: $c}",
                        "every: \"2s\"\n    send: {o: ask, j: $n}\n    until: {o: told, j: $n}");
    }

    @Test
    void followsALoginThroughCookiesAndAQueueAndKeepsNothingPrivate() throws IOException {
        play.request("POST", "https://stats.example/collect", "{'who':'Ermintrude'}", "{'visitor':'v1s1t0r99887766'}");
        play.request(
                        "POST",
                        "https://id.example/v1/enter",
                        "{'u':'Ermintrude','password':'hunter two','mail':'e@x.example','odd':'swordfish'}",
                        "{'ok':true}")
                .response
                .addHeader("Set-Cookie", "sess=c00k1eValue; HttpOnly");
        play.request("GET", "https://id.example/news", "", "{'items':[]}");
        play.request("GET", "https://id.example/queue/Ermintrude", "", "{'status':'waiting'}");
        play.request(
                        "GET",
                        "https://id.example/queue/Ermintrude",
                        "",
                        "{'status':'ready','at':'wss://game.example/m/81734','pass':'Zk81mQ0pLx77'}")
                .request
                .addHeader("Cookie", "sess=c00k1eValue; _ga=GA1.2.3");
        play.socket.url = "wss://game.example/m/81734?p=Zk81mQ0pLx77&v=3";
        play.send("{'o':'enter','n':'Ermintrude','track':'v1s1t0r99887766','pin':482913,'color':'red'}");

        assertThat(play.withInput(
                        folder, t -> play.send("{'o':'go','u':%d,'w':%d,'s':'Zk81mQ0pLx77'}", t.dx(), t.dy())))
                .contains(
                        "--url wss://id.example:443",
                        "post: /v1/enter",
                        "u: $name, password: $account.password",
                        "get: \"/queue/${name}\"",
                        "until: {status: ready}",
                        "url: \"${at}?p=${pass}&v=3\"",
                        "n: $name",
                        "color: red",
                        "track: \"${name}-$nonce\"",
                        "s: $pass")
                .doesNotContain(
                        "Ermintrude",
                        "hunter",
                        "x.example",
                        "swordfish",
                        "c00k1e",
                        "GA1",
                        "81734",
                        "Zk81",
                        "v1s1t0r",
                        "482913",
                        "stats.example",
                        "news");
    }

    @ParameterizedTest
    @EnumSource(Framing.class)
    void findsTheFramingOfAStream(Framing framing) throws IOException {
        play.socket.url = "tcp://game.example:7000";
        play.withInput(folder, t -> play.send("{'o':'go','u':%d,'w':%d}", t.dx(), t.dy()));
        play.socket.frames.replaceAll(frame -> {
            ByteBuf framed = Unpooled.buffer();
            framing.write(framed, Unpooled.wrappedBuffer(frame.bytes()));
            return new Frame(frame.time(), frame.sent(), false, ByteBufUtil.getBytes(framed));
        });

        assertThat(play.draft(folder))
                .contains("framing: " + framing, "pos: [a, b]")
                .doesNotContain("GAP");
    }

    @Test
    void leavesABinaryLayoutAsAGapWithEvidenceButNoToken() throws IOException {
        play.socket.url = "udp://game.example:7000";
        for (int n = 0; n < 400; n++) {
            byte[] input = ByteBuffer.allocate(12)
                    .put((byte) 3)
                    .putShort((short) n)
                    .put((byte) (n / 9 % 16))
                    .putLong(0x1122334455667788L)
                    .array();
            play.socket.frames.add(new Frame(Play.START + n / 20.0, true, false, input));
        }

        assertThat(play.draft(folder).replace("\n  # ", " "))
                .contains(
                        "GAP",
                        "sent3: u8=3",
                        "400 messages of 12 bytes; 20 a second; bytes 1-2 count up, big-endian",
                        "bytes 4-11 constant",
                        "input: $GAP")
                .doesNotContain("11 22");
    }

    @Test
    void saysWhatToRecordWhenNothingMoves() throws IOException {
        play.ticks(t -> play.send("{'t':'at','x':%f,'y':%f}", t.x(), t.y()));

        assertThat(play.draft(folder))
                .contains("GAP: no `state`", "second player", "state: {match: $GAP}", "input: {t: at, x: $x, y: $y}");
    }
}
