package dev.tickwire.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretArgumentsTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            cmd|--db-password|a b|--port|1            => cmd|--db-password|***|--port|1
            cmd|--apiKey=a b|-Dadmin.token=1|PGPASSWORD=x => cmd|--apiKey=***|-Dadmin.token=***|PGPASSWORD=***
            cmd|--no-auth|--auth-env|NAME|--key-file|k => cmd|--no-auth|--auth-env|NAME|--key-file|k
            cmd|postgres://u:DB/P W@db/x              => cmd|postgres://***@db/x
            cmd|DB=jdbc:pg://db/x?password=a          => cmd|DB=jdbc:pg://db/x?***
            cmd|jdbc:sqlserver://db;password=a;b=c    => cmd|jdbc:sqlserver://db;password=***;b=c
            sh|-c|A=1 SECRET='a b' run --pass x r://u:p@h; y => sh|-c|A=1 SECRET='***' run --pass *** r://***@h; y
            load|--metrics|host:1/m?k=a|--metrics=u:p@h => load|--metrics|host:1/m?***|--metrics=***@h
            load|--header|X-A: b|--header=b           => load|--header|X-A: ***|--header=***
            serve|--key|tls/a.pem|--auth-env|eyJh.x   => serve|--key|tls/a.pem|--auth-env|***
            load|--out|o|--|cmd|-p|pw|-ppw            => load|--out|o|--|cmd|-p|***|-p***
            tickwire|conform|server|cmd|-p|pw         => tickwire|conform|server|cmd|-p|***
            mvn|-f|folder                             => mvn|-f|folder
            load|--gate|ping.max<=1s|--url|tcp://h:1  => load|--gate|ping.max<=1s|--url|tcp://h:1
            """)
    void masksWhatIsNamedLikeASecret(String words, String masked) {
        assertThat(String.join("|", SecretArguments.mask(List.of(words.split("\\|")))))
                .isEqualTo(masked);
    }

    @Test
    void whatWasFoundIsHiddenWhereverItIsRepeated() {
        SecretArguments.register(List.of(
                "db://u:first%2Fvalue@h/?room=lobby&access_token=second-value",
                "--header", "Authorization: Bearer third-value"));
        assertThat(Secrets.ALL.hide("first/value second-value third-value lobby"))
                .isEqualTo("*** *** *** lobby");
        assertThat(Text.line("the end is second-value", 20)).isEqualTo("the end is ***");
    }
}
