package dev.tickwire.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChildCommandTest {
    private static ChildCommand command(String words) {
        return new ChildCommand(List.of(words.split("¦", -1)));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            cmd¦-p¦hunter2¦-phunter2¦-P=hunter2   => cmd¦-p¦***¦-p***¦-P=***
            cmd¦-p¦123456¦-a¦server¦-u¦me:pw¦-p¦sh => cmd¦-p¦***¦-a¦***¦-u¦***¦-p¦***
            cmd¦-pYWJj=x¦YWJjZA==¦JBSWY3DP====    => cmd¦-p***¦***¦***
            cmd¦{port}¦hunter2¦open the server    => cmd¦{port}¦***¦***
            cmd¦--pin¦1234¦--licence=AB-CD¦-Ddb.pin=x => cmd¦--pin¦***¦--licence=***¦-Ddb.pin=***
            cmd¦--token¦true¦u:pw@tcp(db)/x¦pw@h:{port} => cmd¦--token¦***¦***¦***
            env¦DB=hunter2¦sh¦a.sh                => env¦DB=***¦sh¦a.sh
            cmd¦db://u:p@h/x?a=b¦https://h/hook/0123456789abcdefghij => cmd¦db://***@h/x?***¦***
            sh¦-c¦A=b ./a.sh -p 'c run d' -pe; exec sh "$@" => sh¦-c¦A=*** ./a.sh -p *** -p***; exec sh "$@"
            cmd¦socks5://h:1080:me:hunter2¦https://h/hook/T0k3n¦ws://[::1]:80/v1/game => cmd¦***¦***¦ws://[::1]:80/v1/game
            bash¦-e¦-o¦pipefail¦-c¦./a.sh -p hunter2 => bash¦-e¦-o¦***¦-c¦./a.sh -p ***
            ./a.sh -p hunter2 {port}              => ./a.sh -p *** {port}
            """)
    void leavesOutWhatCouldBeASecret(String words, String shown) {
        assertThat(String.join("¦", command(words).shown())).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "node¦games/slow.js¦{port}¦1.25",
                "npm¦run¦start¦--¦--port={port}¦--max-players¦5000¦--debug¦true",
                "java¦-Xmx2g¦-XX:+UseZGC¦-Dgame.port={port}¦-cp¦a.jar¦com.example.Main",
                "./game¦-p¦{port}¦-p{port}¦-addr¦127.0.0.1:{port}¦-p¦{port}:7777¦--admin-port¦9000¦-c¦game.toml¦."
            })
    void showsAnOrdinaryCommandWhole(String words) {
        assertThat(String.join("¦", command(words).shown())).isEqualTo(words);
    }

    @Test
    void hidesWhatItLeftOutOnlyWhereTheProgramRepeatsIt() {
        ChildCommand command = command("sh¦-c¦a.sh -p 'first one'¦-psecond¦--map¦arena");

        assertThat(command.hideIn("bad login: first one, second; in arena")).isEqualTo("bad login: ***, ***; in ***");
        assertThat(Secrets.ALL.hide("arena")).isEqualTo("arena");
    }

    @Test
    void hidesWhatAGroupEchoesToAProgram() {
        ChildCommand command = command("sh¦-c¦(echo admin; echo hunter2; cat) | a.sh");

        assertThat(command.hideIn("read hunter2")).isEqualTo("read ***");
    }

    @Test
    void keepsAScriptsOwnMessagesInItsLog() {
        ChildCommand command = command("sh¦-c¦echo hunter2 | a.sh || echo no engine >&2");

        assertThat(command.shown().get(2)).doesNotContain("hunter2", "engine");
        assertThat(command.hideIn("hunter2: no engine")).isEqualTo("***: no engine");
    }
}
