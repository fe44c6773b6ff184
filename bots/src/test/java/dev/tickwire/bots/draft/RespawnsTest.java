package dev.tickwire.bots.draft;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Games in which players die. */
class RespawnsTest {
    @TempDir
    Path folder;

    private final Play play = new Play();

    @Test
    void joinsLongAfterItBeganToWatchAndJoinsAgainAfterDying() throws IOException {
        play.ticks(t -> play.receive("['s',[[3,%f,%f]]]", t.otherX(), t.otherY()))
                .send("['spawn','Ermintrude']")
                .receive("['ok',0,'Ermintrude']")
                .ticks(t -> {
                    play.receive("['s',[[3,%f,%f],[0,%f,%f]]]", t.otherX(), t.otherY(), t.x(), t.y())
                            .send("['m',%d,%d]", t.dx(), t.dy());
                    if (t.n() == 200) {
                        play.receive("['rip']").send("['spawn','Ermintrude']");
                    }
                });

        assertThat(play.draft(folder))
                .contains(
                        "send: [spawn, $name]\n    until: [ok]\n    save: {me: \"[1]\"}",
                        "match: [rip]\n    send: [spawn, $name]")
                .doesNotContain("partial", "GAP");
    }

    @Test
    void followsAPlayerWhoSoonDiedAndNotWhatAnAnimalSeemsToObey() throws IOException {
        play.receive("['socket',['Uf5kJ26Lzee5XyJU']]")
                .send("['spawn',[{'name':'Ermintrude'}]]")
                .receive("['you',[0]]")
                .ticks(t -> {
                    play.receive(t.n() <= 90 ? "['men',[[0,%f,%f]]]" : "['men',[[]]]", t.x(), t.y())
                            .receive("['wolves',[[24,%d,%f]]]", 900 - 3 * t.n(), t.otherY());
                    if (t.n() == 90) {
                        play.receive("['P',[]]");
                    } else if (t.turned()) {
                        play.send("['go',[%d,%d]]", t.dx(), t.dy());
                    } else if (t.n() % 40 == 2) {
                        play.send("['lag',[%d]]", 8 + t.n() % 7);
                    }
                });

        assertThat(play.draft(folder))
                .contains(
                        "match: [men]",
                        "save: {me: \"[1][0]\"}",
                        "- [go, ",
                        "every: \"2s\"\n    send: [lag, ",
                        "match: [P]\n    send: [spawn, ")
                .doesNotContain("GAP");
    }

    @Test
    void joinsAgainOnlyAfterItsOwnDeath() throws IOException {
        play.send("{'t':'enter','name':'Ermintrude'}")
                .receive("{'t':'hi','id':9}")
                .ticks(t -> {
                    if (t.n() < 300) {
                        play.receive("{'t':'all','l':[{'id':9,'x':%f,'y':%f,'hp':3}]}", t.x(), t.y())
                                .send("{'t':'go','u':%d,'w':%d}", t.dx(), t.dy());
                    }
                    if (t.n() % 100 == 0) {
                        play.receive("{'t':'died','id':%d}", t.n() == 100 ? 5 : 9);
                    }
                    if (t.n() == 200) {
                        play.send("{'t':'enter','name':'Ermintrude'}");
                    }
                });

        assertThat(play.draft(folder))
                .contains("match: {t: died, id: $me}\n    send: {t: enter, name: $name}")
                .doesNotContain("CHECK");
    }

    @Test
    void saysThatAPlayerWhoCanDieNeverDid() throws IOException {
        play.send("{'t':'enter','name':'Ermintrude'}")
                .receive("{'t':'hi','id':9}")
                .ticks(t -> {
                    play.receive("{'t':'all','l':[{'id':9,'x':%f,'y':%f,'hp':3}]}", t.x(), t.y())
                            .send("{'t':'go','u':%d,'w':%d}", t.dx(), t.dy());
                    if (t.n() == 300) {
                        play.receive("{'t':'night'}");
                    }
                });

        assertThat(play.draft(folder))
                .contains("CHECK: players seem able to die")
                .doesNotContain("replies:");
    }
}
