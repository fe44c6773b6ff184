package dev.tickwire.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.net.URL;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the secrets in a command line, also in that of a user's own server, by the names that people give them. */
public final class SecretArguments {
    /** The usual form of a variable's name, which no secret is likely to have. */
    public static final String VARIABLE_NAME = "[A-Z][A-Z_]{0,39}[0-9]{0,2}";

    private static final String SECRET_WORD =
            "(?:pass(?:word|wd|phrase)?|pwd?|secret|token|auth(?:orization)?|credentials?|key|jwt|sig(?:nature)?|cookie)";
    private static final Pattern SECRET_NAME = Pattern.compile("(?i)[\\w.-]*" + SECRET_WORD);

    /** An option with its value, or {@code NAME=value}, inside one word such as the script of {@code sh -c}. */
    private static final Pattern IN_SCRIPT = Pattern.compile("(?i)(?<![\\w.-])(?:-[\\w.-]*" + SECRET_WORD
            + "\\s++(?!--)|[\\w.-]*" + SECRET_WORD + "=)(?:'([^']+)'|\"([^\"]+)\"|([^\\s;&]+))");

    private static final Pattern URL = Pattern.compile("(?s)\\w[\\w+.:-]*://.*");
    private static final Pattern PASSWORD = Pattern.compile("(?s)^(?:\\w[\\w+.-]*+://)?+[^:@]*+:(.+)@");
    private static final Pattern PARAMETER = Pattern.compile("[?&#]([^=&#?]*+)=([^&#]+)");
    private static final Pattern URL_IN_SCRIPT = Pattern.compile("(?<=://)[^\\s'\"]+");

    private SecretArguments() {}

    /** Returns the words with {@code ***} for each secret. Those after {@code --} are a {@link ChildCommand}. */
    public static List<String> mask(List<String> words) {
        List<String> masked = maskByName(words);
        int own = startOfChild(words);
        return Stream.concat(
                        masked.stream().limit(own),
                        new ChildCommand(masked.subList(own, words.size())).shown().stream())
                .toList();
    }

    /** No option of Tickwire that takes a value has one dash, so such a word shows that {@code --} was forgotten. */
    private static int startOfChild(List<String> words) {
        for (int at = 0; at < words.size(); at++) {
            if (words.get(at).equals("--")) {
                return at + 1;
            } else if (words.get(0).equals("tickwire") && words.get(at).matches("(?s)-[a-zA-Z].*")) {
                return at - 1;
            }
        }
        return words.size();
    }

    static List<String> maskByName(List<String> words) {
        return mask(words, new Secrets()).stream().map(Secrets.ALL::hide).toList();
    }

    /** Has the secrets in these words hidden from now on, since a server or an error may repeat them. */
    public static void register(List<String> words) {
        mask(words, Secrets.ALL);
    }

    /** Has a URL's password and query hidden from now on, and by themselves the query's values that are named like secrets. */
    public static void registerUrl(String url) {
        maskUrl(url, Secrets.ALL);
    }

    /** Has a header's value hidden from now on, if the header is named like a secret. */
    public static void registerHeader(String name, String value) {
        addHeader(name, value, Secrets.ALL);
    }

    private static List<String> mask(List<String> words, Secrets found) {
        List<String> masked = new ArrayList<>();
        String before = "";
        for (String word : words) {
            String[] pair = word.split("=", 2);
            boolean isValue = before.matches("-[\\w.-]+") && !word.startsWith("--");
            if (isValue && isSensitive(before)) {
                masked.add(maskValue(before, word, found));
            } else if (pair.length == 2
                    && pair[0].matches("[\\w.-]+")
                    && (pair[0].startsWith("-") || !pair[1].contains(" "))) {
                masked.add(pair[0] + "=" + maskValue(pair[0], pair[1], found));
            } else {
                masked.add(maskValue("", word, found));
            }
            before = word;
        }
        return masked;
    }

    private static boolean isSensitive(String name) {
        return SECRET_NAME.matcher(name).matches() || name.matches("--(header|metrics|url|auth-env)");
    }

    private static String maskValue(String name, String value, Secrets found) {
        if (name.equals("--header")) {
            String[] header = value.split(":", 2);
            if (header.length == 2 && header[0].matches("[\\w-]+")) {
                addHeader(header[0], header[1].strip(), found);
                return header[0] + ": ***";
            }
            return "***";
        }
        // Someone who typed `--auth-env $TOKEN` has given the secret itself.
        boolean inPlaceOfName =
                name.equals("--auth-env") && System.getenv(value) == null && !value.matches(VARIABLE_NAME);
        if (inPlaceOfName || (SECRET_NAME.matcher(name).matches() && !value.isEmpty() && !isKeyFile(name, value))) {
            found.add(value);
            return "***";
        }
        if (name.matches("--(metrics|url)") || URL.matcher(value).matches()) {
            String masked = maskUrl(value, found);
            return masked.equals(value) ? maskInScript(value, found) : masked;
        }
        return maskInScript(value, found);
    }

    private static boolean isKeyFile(String name, String value) {
        return name.matches("(?i).*key") && (value.matches(".+\\.(pem|key)") || new File(value).isFile());
    }

    private static String maskInScript(String script, Secrets found) {
        String withoutUrls =
                URL_IN_SCRIPT.matcher(script).replaceAll(url -> Matcher.quoteReplacement(maskUrl(url.group(), found)));
        return IN_SCRIPT.matcher(withoutUrls).replaceAll(match -> {
            int group = match.group(1) != null ? 1 : match.group(2) != null ? 2 : 3;
            found.add(match.group(group));
            return Matcher.quoteReplacement(withoutUrls.substring(match.start(), match.start(group)) + "***"
                    + withoutUrls.substring(match.end(group), match.end()));
        });
    }

    private static String maskUrl(String url, Secrets found) {
        String masked = Secrets.maskUrl(url);
        Matcher password = PASSWORD.matcher(url);
        if (masked.contains("***@") && password.find()) {
            addEscaped(password.group(1), found);
        }
        if (masked.endsWith("?***")) {
            found.add(url.substring(url.indexOf('?') + 1));
        }
        PARAMETER
                .matcher(url)
                .results()
                .filter(parameter -> SECRET_NAME.matcher(parameter.group(1)).matches())
                .forEach(parameter -> addEscaped(parameter.group(2), found));
        return masked;
    }

    private static void addEscaped(String value, Secrets found) {
        found.add(value);
        found.add(URLDecoder.decode(value.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8));
    }

    /** The last word alone covers a token that is repeated without its "Bearer". */
    private static void addHeader(String name, String value, Secrets found) {
        if (SECRET_NAME.matcher(name).matches()) {
            found.add(value);
            found.add(value.substring(value.lastIndexOf(' ') + 1));
        }
    }
}
