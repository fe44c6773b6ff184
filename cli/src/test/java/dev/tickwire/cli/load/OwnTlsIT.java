package dev.tickwire.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.cli.BuiltJar;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("proof")
class OwnTlsIT {
    @TempDir
    Path folder;

    @Test
    void botsReachOurServerWithAnEd25519KeyByANameWithAnUnderscore() throws Exception {
        String request =
                "openssl req -x509 -nodes -subj /CN=x -addext subjectAltName=DNS:my_game.localhost -newkey ed25519 -keyout k.pem -out c.pem";
        try (Launched openssl = new Launched(folder, List.of(request.split(" ")))) {
            assertThat(openssl.exitStatus()).as(openssl.output()).isZero();
        }
        try (Launched server =
                new Launched(folder, BuiltJar.command("serve", "--port=0", "--cert=c.pem", "--key=k.pem"))) {
            String port = server.awaitOutput("tls://127\\.0\\.0\\.1:(\\d+) ").group(1);
            List<String> command = BuiltJar.command(
                    "bots", "--url=tls://my_game.localhost:" + port, "--ca=../c.pem", "--players=1", "--duration=10s");
            try (Launched bots = new Launched(folder.resolve("bots"), command)) {
                assertThat(bots.exitStatus()).as(bots.output()).isZero();
                assertThat(bots.output()).contains("1 of 1 bots joined");
            }
        }
    }
}
