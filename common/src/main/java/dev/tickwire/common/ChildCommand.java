package dev.tickwire.common;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The command of a user's server or adapter, as output may show it. Only that program knows whether {@code -p} gives a port
 * or a password, so every word that could be a secret is left out.
 */
public final class ChildCommand {
    private static final String STARS = "***";

    /** A shell and its options, before its script. */
    private static final int SHELL_WORDS = 8;

    /** Subcommands, common values, and the options that Java, Go and game engines spell with one dash. */
    private static final Set<String> ORDINARY =
            Set.of(("run start serve server exec cd dev compose up true false on off "
                            + "debug info warn error production release tcp udp ws wss jar cp classpath port addr host listen config "
                            + "log logFile batchmode nographics headless password token secret")
                    .split(" "));

    private static final Pattern OPTION =
            Pattern.compile("--(?:[a-zA-Z][\\w.-]*)?|-[a-zA-Z]?|-X(?:m[sx]\\d+[kmgKMG]?|X:[+-]\\w+)");
    private static final Pattern SETTING =
            Pattern.compile("(?s)((?:--|-D|-XX:|-)[a-zA-Z][\\w.-]*|[A-Z][A-Z0-9_]*)=([^=].*)");
    private static final String ADDRESS = "(?:localhost|\\d{1,3}(?:\\.\\d{1,3}){3}|\\[?::1?]?|1)?(?::\\d{1,5}){0,2}";
    private static final String SMALL_NUMBER = "\\d{1,3}(?:\\.\\d{1,3})?(?:[kmgKMG%]|m?s)?";

    private static final String HOST_AND_PORT = "(?:[\\w.-]+|\\[[\\p{XDigit}:]+])(?::\\d{1,5})?";

    /** Its login and query are masked by now. A part of its path that is not a short word may be a token. */
    private static final String URL =
            "[\\w+:-]+://(?:\\*{3}@)?" + HOST_AND_PORT + "(?:/(?:[a-z_.-]{0,12}|v?\\d{1,2})){0,8}(?:\\?\\*{3})?";

    private static final Pattern HARMLESS =
            Pattern.compile(String.join("|", ADDRESS, SMALL_NUMBER, URL, "['\"]?\\*{3}['\"]?"));
    private static final Pattern FILE_NAME = Pattern.compile(
            "[\\w~./-]+\\.(?:[cm]?js|ts|py|jar|java|go|rb|sh|dll|exe|json|ya?ml|toml|conf|cfg|ini|pem|log)");
    private static final Pattern CLASS_NAME = Pattern.compile("(?:[a-z]+\\.){2,9}[A-Z][a-zA-Z]+");
    private static final Pattern SHELL =
            Pattern.compile("(?s)(?:.*[/ ])?(?:ba|da|a|z)?sh (?:[-+][\\w-]+ |pipefail )*-[a-z]*c");
    private static final Pattern SHELL_WORD = Pattern.compile("(?s)(?:'[^']*+'|\"[^\"]*+\"|\\\\.|[^\\s;&|])++");
    private static final Pattern SHELL_SYNTAX = Pattern.compile("\"?\\$(?:[@*$\\d]|[A-Z_]+|\\{[A-Z_]+})\"?|\\d?[<>]+");

    /** What a script echoes to its log, and not to a pipe or a file. The log must keep those words. */
    private static final Pattern MESSAGE =
            Pattern.compile("((?:^|[;&|])\\s*+echo )[\\w .,:'\"!-]+?(?= *+(?:>&2|;|&&|$))");

    /** What is echoed in such a group may be a program's input. */
    private static final Pattern REDIRECTED_GROUP = Pattern.compile("(?:[)}]|done|fi)\\s*+(?:\\|(?!\\|)|>(?!&2))");

    private final Secrets omitted = new Secrets();
    private final List<String> shown;

    public ChildCommand(List<String> words) {
        shown = show(SecretArguments.maskByName(words));
    }

    /** Returns the words, with {@code ***} for what is left out. */
    public List<String> shown() {
        return shown;
    }

    /** Hides what is left out in what the program printed. Other output keeps such words, since most are no secrets. */
    public String hideIn(String printed) {
        return omitted.hide(Secrets.ALL.hide(printed));
    }

    private List<String> show(List<String> words) {
        List<String> all = new ArrayList<>();
        for (int at = 0; at < words.size(); at++) {
            String word = words.get(at);
            if (at == 0 && !word.matches("(?s).*[\\s=].*")) {
                all.add(word);
            } else if (at == 0
                    || SHELL.matcher(String.join(" ", words.subList(Math.max(0, at - SHELL_WORDS), at)))
                            .matches()) {
                all.add(showScript(word));
            } else {
                all.add(showWord(words.get(at - 1), word));
            }
        }
        return all;
    }

    private String showScript(String script) {
        StringBuilder text = new StringBuilder();
        Matcher word = SHELL_WORD.matcher(
                REDIRECTED_GROUP.matcher(script).find()
                        ? script
                        : MESSAGE.matcher(script).replaceAll("$1" + STARS));
        String before = "";
        while (word.find()) {
            String next = word.group();
            word.appendReplacement(
                    text,
                    Matcher.quoteReplacement(SHELL_SYNTAX.matcher(next).matches() ? next : showWord(before, next)));
            before = next;
        }
        return word.appendTail(text).toString();
    }

    private String showWord(String before, String word) {
        Matcher setting = SETTING.matcher(word);
        if (setting.matches() && isName(setting.group(1))) {
            return setting.group(1) + "=" + showValue(setting.group(1), setting.group(2));
        } else if (word.startsWith("-")) {
            return isName(word) ? word : word.substring(0, 2) + showValue(word.substring(0, 2), word.substring(2));
        }
        return showValue(before.startsWith("-") && !before.contains("=") ? before : "", word);
    }

    /** Any other word with one dash may be a letter and its value, as in {@code -pX}. */
    private static boolean isName(String word) {
        return !word.startsWith("-")
                || OPTION.matcher(word).matches()
                || word.matches("-D\\w+\\.[\\w.-]+|-XX:\\w+")
                || ORDINARY.contains(word.substring(1));
    }

    private String showValue(String option, String value) {
        if (HARMLESS.matcher(value.replace("{port}", "1")).matches()
                || Stream.of(value.split(File.pathSeparator, -1)).allMatch(ChildCommand::isFile)
                || (option.matches("(?i).*(port|players)") && value.matches("\\d{1,5}"))
                || (!option.matches("-[a-zA-Z]") && ORDINARY.contains(value))
                || (option.isEmpty()
                        && (CLASS_NAME.matcher(value).matches()
                                || ProcessTree.program(value).isPresent()))) {
            return value;
        }
        omitted.add(value);
        omitted.add(value.replaceAll("^['\"]|['\"]$", ""));
        return STARS;
    }

    /** A folder such as {@code test} may share its name with a password. */
    private static boolean isFile(String value) {
        return FILE_NAME.matcher(value).matches() || (value.matches(".*[./].*") && new File(value).exists());
    }
}
