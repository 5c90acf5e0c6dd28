/**
 * Every word that the brief and the standing notes look for. Structure does most of the work, so a language that is
 * missing here loses only some weighting, and gets standing notes through `remember` alone.
 *
 * Each entry is a list of alternatives in regular-expression syntax. English ones match whole words.
 */
interface Words {
  en: string;
  ja: string;
  zh: string;
}

// Bun compiles a pattern to machine code only if it can work out its text at build time, so these two stay plain.
const anywhere = ({ en, ja, zh }: Words): RegExp => new RegExp(`(?:\\b(?:${en})(?![\\w'])|${ja}|${zh})`, "gi");
const opening = ({ en, ja, zh }: Words): RegExp => new RegExp(`^(?:\\b(?:${en})(?![\\w'])|${ja}|${zh})`, "gi");

export const CUES = {
  /** A prompt that agrees, and adds nothing. */
  assent: anywhere({
    en: "y|yes|yeah|yep|yup|ok|okay|sure|please|pls|go|ahead|do|it|that|so|all|sounds|looks|good|great|lgtm|agreed|thanks|thank you|apply|let's|fine|now|and|alright",
    ja: "はい|うん|ええ|了解|それで|そうして|どうぞ|お願い(?:します)?|やって|して|ください|いいよ|良いです|いいです|大丈夫|です|ありがとう(?:ございます)?",
    zh: "好|的|啊|吧|是|对|對|可以|行|嗯|请|請|同意|没问题|沒問題|就这样|就這樣|谢谢|謝謝",
  }),
  /** Asks for the work to go on. */
  proceed: anywhere({
    en: "cont[inue]{3,6}|what were (?:we|you) doing|carry on|keep going|go on|proceed|resume|pick (?:it |this )?up|take over|finish (?:it|up|this|that)|try again|retry|where (?:were we|we left|you left|it left)|left off|what(?:'s| is) (?:next|left)|hand-?off|continuar|continúa|weiter|продолжай",
    ja: "続き|続け|つづき|つづけ|再開|引き継|進めて",
    zh: "继续|繼續|接着|接著|계속",
  }),
  /** What may stand beside `proceed` without naming a task. */
  padding: anywhere({
    en: "the|a|with|from|where|off|left|you|we|i|work|task|working|on|previous|last|session|agent|claude|code|codex|please|pls|ok|okay|yes|now|and|it|this|that|let's|can|could|just|stopped|was|were|doing|what|thanks|up|there|here|hit|its|it's|my|ran|out|of|reached|usage|rate|limit|quota|credits|tokens|so|got|gemini|crashed|died|killed|for|him|them",
    ja: "制限|上限|達し|止ま|落ち|前回|さっき|先ほど|作業|タスク|お願い|ください|下さい|[\\u3041-\\u3096]",
    zh: "额度|額度|用完|限额|限額|了|你|干|幹|请|請|吧|做|的|之前|刚才|剛才|上次|工作|任务|任務|帮我|幫我|해줘|해",
  }),
  /** Points at the work in hand without naming any. */
  atHand: anywhere({
    en: "fix|run|rerun|make|get|finish|commit|push|failing|broken|remaining|rest|tests?|build|errors?|failures?|pass|green|next|steps?|todos?|plan|changes|status|is|are|do|again|all|to|then",
    ja: "テスト|ビルド|エラー|失敗|直|修正|残|通|次|状況",
    zh: "测试|測試|错误|錯誤|失败|失敗|修复|修復|修|一下|剩下|下一步|把|完",
  }),
  /** Opens a sentence without adding to it. */
  filler: opening({
    en: "(?:ok|okay|alright|perfect|great|excellent|good|done|fixed|nice|yes|right|correct|all (?:clean|good|done)|hm+|ah|oh|well|got it|agreed|found it|i see|you(?:'re| are) (?:absolutely )?(?:right|correct)|good (?:catch|point|question|idea|instinct)(?: (?:on|about) [\\w ]{1,30})?)(?= ?[,.!:—–-]|$)",
    ja: "(?:了解|承知|わかりました|なるほど|完璧)(?:です|しました)?(?=[。！、])",
    zh: "(?:好的|好|完美|没问题|沒問題|了解|太好了)(?=[。！，])",
  }),
  /** A heading that adds nothing to what stands under it. */
  plainHeading: anywhere({
    en: "here's|here is|a|the|of|summary|overview|context|results?|details",
    ja: "まとめ|概要|結果",
    zh: "总结|總結|摘要|概述|结果|結果",
  }),
  /** Heads the part of a plan that tells how things stood, or how to check it. */
  groundwork: opening({
    en: "context|background|problem|current|verification|test plan|testing",
    ja: "背景|現状|課題|検証|確認",
    zh: "背景|现状|現狀|验证|驗證",
  }),
  /** The agent says what it is about to do. */
  intent: anywhere({
    en: "let me(?! know)|let's|let us|i(?:'ll| will| am going to|'m going to| need to| should| want to)|i(?:'m| am) (?:now |also |just )?\\w+ing|^now \\w+|^next,? i|^(?:check|runn|look|read|verify|updat|add)ing",
    ja: "(?:(?:確認|修正|追加|更新|実行|実装|生成|変更|作成|調査)し|み|見|調べ|進め|始め|直し|書き|読み)ます(?:ね)?[。：:]?$|ましょう[。：:]?$|ていきます|^まず.*ます",
    zh: "^先?[让讓]|让我|讓我|我来|我來|先看|来看|來看|看看|接下来|接下來|现在来|現在來",
  }),
  /** It is about to do so at once, which no last word of a turn says. */
  nextMove: anywhere({
    en: "^(?:(?:now|next|first|then),? )?let me(?! know)|^(?:now|next),? (?:i'll|i will|let's)|^i'll now",
    ja: "(?:(?:確認|修正|追加|更新|実行|実装|生成|変更|作成|調査)し|調べ|直し)ます(?:ね)?。?$",
    zh: "^(?:现在|現在|接下来|接下來)?(?:让我|讓我|我来|我來)",
  }),
  /** What it is about to do is only to look. */
  looking: anywhere({
    en: "(?:let me|let's|i'll|i will|i'm|i am)(?: \\w+)? (?:check|read|inspect|look|run|rerun|verify|see|search|confirm|review|us)(?:n?ing|e)?",
    ja: "(?:確認|調査)しま|調べま|見てみ",
    zh: "看看|看一下|确认一下|確認一下|检查一下|檢查一下",
  }),
  /** The agent offers more, or asks leave. */
  offer: anywhere({
    en: "if you(?:'d)? (?:want|like|prefer)|want me to|would you like|shall i|should i|let me know|say the word|i can (?:also|now|next)",
    ja: "ましょうか|ますか|良いですか|よろしい|教えてください|必要であれば",
    zh: "要不要|需要我|要我|如果你?(?:需要|想)",
  }),
  /** The user sets a bound, or corrects. */
  constraint: anywhere({
    en: "^no|(?<!\\bi )(?:don't|dont|do not)|we can(?:'t|not)|never|always|must|should(?:n't)?|instead|rather|without|stays?|keep|avoid|make sure|prefer|remember|stop|only (?:use|want|need|support)|(?:i|we) (?:only |don't |do not |would )?want|, not|no need|, no",
    ja: "ないで|しない|使わない|動かない|禁止|必ず|必須|だけ|のみ|ではなく|じゃなく|べき|不要|そのまま|ように",
    zh: "不要|不用|不需要|不能|不可|别|別|必须|必須|只|一定|禁止|应该|應該|保持|而不是|改用",
  }),
  /** A bound that is meant to hold beyond the change at hand. */
  firm: anywhere({
    en: "^no(?!,)|(?<!\\bi )(?:don't|dont|do not)|we can(?:'t|not)|never|always|must|only|should not|shouldn't|stays?|avoid|prefer",
    ja: "ないで|しない|使わない|動かない|禁止|必ず|必須|だけ|のみ|不要",
    zh: "不要|不用|不需要|不能|不可|别|別|必须|必須|只|一定|禁止",
  }),
  /** Limits a bound to the moment. */
  forNow: anywhere({ en: "yet|for now", ja: "まだ|今は|一旦|いったん", zh: "暂时|暫時|先不|先别|先別" }),
  /** Tells what the user sees, which sets no bound whatever words it has. */
  observation: opening({
    en: "i(?:'ve| have|'m| am)? (?:still )?(?:got|get|getting|see|seeing)|i (?:don't )?think (?:the|this|that|it)|there(?:'s| is| are) (?:still|no)",
    ja: "まだ.{0,40}(?:出ます|出る|残って)",
    zh: "(?:我)?(?:还是|還是|仍然)(?:看到|出现|出現)",
  }),
  /** A prompt that turns down what the agent has just said or done. */
  objection: opening({
    en: "(?:(?:hm+|oh|ah|ugh|um+|sorry)[,.]? )?no(?=[,.!]|$)|nope|wait|hold on|stop|actually|scrap|start over|don't|that's (?:not|wrong)|(?:.{0,80} )?(?:revert(?:ed)?|undo|undid)|never ?mind",
    ja: "いや|いいえ|違|ちが|[待ま]って|やっぱり",
    zh: "不[，,。]|别|別|不用|不对|不對|不是|不要|那?不行|等[等下]|还是|還是",
  }),
  /** Calls off what was just asked for. */
  withdrawal: anywhere({
    en: "never ?mind|nvm|(?:scratch|scrap|forget|drop|skip|cancel) (?:that|it|the)|on second thoughts?|(?:take|back|rip) (?:it|that) (?:back )?out",
    ja: "やっぱり?(?:なし|無し|やめ|いい)|取り消|やめて",
    zh: "算了|不要了|撤[销銷回]",
  }),
  /** Opens the answer to a question, whatever else follows. */
  verdict: opening({
    en: "no|yes|yeah|yep|nope|nah|dunno|not (?:yet|now|sure)|sure|neither|both",
    ja: "いいえ|いや|うん",
    zh: "不用|不要|不行|可以",
  }),
  /** A question that asks for work. */
  request: anywhere({
    en: "(?:can|could|would|will) (?:you|we)|please|how about",
    ja: "ください|もらえ|くれ|ほしい|欲しい",
    zh: "帮|幫|请|請|能不能|可以",
  }),
  decision: anywhere({
    en: "(?<!(?:gets?|be|is) )decided|(?:i|we) chose|opted|went with|going with|settled on|(?<!(?:once|when|after|if) )(?:i|we) (?:kept(?! \\w+ing)|left|switched)|we(?:'ll| will) (?:use|keep|go with)|(?<!(?:is|are) )(?:deliberately|intentionally)|on purpose|^decision",
    ja: "ことにし|にしました|を採用|方針[はで]|に決定|に決め",
    zh: "(?<![你您请請要待再来來]|你[来來])(?:决定|決定(?=[\\u4e00-\\u9fff]))|采用|採用|选择了|選擇了",
  }),
  justification: anywhere({
    en: "because|since|so that|(?:that|this|which) (?:keeps|avoids|prevents)",
    ja: "ため|ので",
    zh: "因为|因為|这样|這樣",
  }),
  contrast: anywhere({ en: "instead of|rather than", ja: "ではなく|代わりに", zh: "而不是|而非" }),
  /** Speaks of what might be, not of what is. */
  hypothetical: anywhere({
    en: "would(?!n't)|could(?!n't| not)|might|consider|i'd|^if|maybe|perhaps|seems|likely|probably|should (?:be|now|get|make|work)",
    ja: "かもしれ|ようです|はず|としたら",
    zh: "也许|也許|或许|或許|假如|如果",
  }),
  /** The agent finds a mistake in what it was asked. */
  refutation: anywhere({
    en: "(?:is|are) the wrong|does(?:n't| not) exist|there is no such",
    ja: "間違って|存在しません",
    zh: "不存在|弄错|弄錯",
  }),
  /** Foretells how something will turn out. */
  guess: anywhere({
    en: "^if (?:it|this|that)|if any|likely|probably|i (?:bet|suspect)|my guess|should (?:now|fix|make|work|resolve|solve|settle|stop|help)",
    ja: "はずです|かもしれません",
    zh: "应该就|應該就|应该可以|應該可以",
  }),
  /** Names what lies behind a problem. */
  cause: anywhere({
    en: "root cause|the (?:real |actual )?(?:issue|problem|bug|cause|reason|culprit|regression)|caused by|due to|turn(?:s|ed) out|that's why|which is why",
    ja: "原因|理由|問題は|せいで|判明",
    zh: "由于|由於|原因|所以|导致|導致|问题是|問題是|问题在|問題在|发现|發現",
  }),
  /** Changes were taken back. */
  undone: anywhere({
    en: "reverted|rolled back|backed out|undid|(?:changes?|edits?).{0,60} (?:(?:was|were)(?:n't| not) (?:persisted|saved|applied)|(?:was|were|got) lost)",
    ja: "元に戻|戻しました",
    zh: "还原|還原|回滚|回滾",
  }),
  /** An approach came to nothing. */
  inVain: anywhere({
    en: "did(?:n't| not) (?:work|help|fix)|tried .{1,200} but|no effect|ruled out|gave up|(?:i|we) abandoned",
    ja: "うまくいかな|効果がな|断念|諦め",
    zh: "行不通|没有用|沒有用|放弃|放棄",
  }),
  /** The agent could not do something. */
  unable: anywhere({
    en: "(?:i|we) (?:could|can)(?:n't|'t|not| not)(?! find| see)|(?:could|can)(?:n't|'t|not| not) be (?:run|verified|reached|reproduced)|unable to|not (?:reachable|available) (?:in|from|here)|blocked by",
    ja: "できませんでした",
    zh: "无法|無法",
  }),
  /** A fault that was there before, or that comes and goes. */
  hazard: anywhere({
    en: "limitation|flaky|intermittent(?:ly)?|pre-?existing",
    ja: "既[存知]の(?:\\w+の)?制[限約]|制[限約]があ|既存の.{0,20}(?:問題|バグ|動作)",
    zh: "(?:已知|既有)限制",
  }),
  /** The agent goes back on something. */
  reversal: anywhere({
    en: "replaced|switched|no longer|turned out|dropped|removed|moved away",
    ja: "置き換え|切り替え|やめ|に変更|削除し",
    zh: "换成|換成|改成|改为|改為|改用|替换|替換|移除",
  }),
  /** Speaks of choices by their letters, or lays them out. */
  options: anywhere({
    en: "options?(?=:| [a-d1-4]\\b)|(?:alternatives?|pros|cons)(?=:)|(?:recommend(?:ation)?|go with)(?=:? [a-d1-4](?:[,.]|$))",
    ja: "選択肢|案[A-D]|[A-D]案",
    zh: "方案 ?[A-D]|替代候[选選]",
  }),
  /** Names one of several things that were laid out, by its letter or number. */
  labelled: anywhere({
    en: "(?:option|scenario|approach|alternative|variant|point|item|issue|finding|suggestion|step|number) #?[1-9a-h]|(?<=[a-z] #)[1-9]",
    ja: "案[A-H1-9]|[A-H]案|[1-9](?:番目?|つ目)",
    zh: "(?:方案|选项|選項) ?[A-H1-9]|第 ?[1-9] ?[个個点點项項]",
  }),
  /** Work that is still to do. */
  open: anywhere({
    en: "still (?:\\w+ )?(?:needs?|ha(?:s|ve) to|to|missing|open|fail\\w*)|not yet|yet to|ha(?:ve|s)n't|remain(?:s|ing)|left to do|^pending(?=:|$)|to-?do|next steps?|^next|^then|follow-?up|deferred|optional(?=[,.]|$| and| but)|not blocking|out of scope|later|for now|outstanding|you(?:'ll| will| may)? (?:need|want) to|once you|did(?:n't| not) (?:run|touch|change|push|commit|add|update)",
    ja: "まだ|未(?:対応|実装|完了|確認|解決)|残り|残って|次[はにの]|あとで|後で|今後|必要があり",
    zh: "还没|還沒|尚未|还需|還需|还要|還要|剩下|下一步|待办|待辦|之后再|之後再|后续|後續",
  }),
  /** Opens a sentence or a heading that is about nothing but what is left to do. */
  toDo: opening({
    en: "(?:(?:suggested|possible|recommended|still|what's|what is|what) )?(?:next|remain(?:s|ing)|left|to-?dos?|to do|open|pending|outstanding|follow-?ups?|not (?:yet )?done)(?= ?[:,]|$| (?:steps?|work|tasks?|items?|issues?|questions?|up|is|to do)\\b)|the next step|[^,;:]{0,60}still (?:needs?|ha(?:s|ve)) to",
    ja: "次(?:は|に|の(?:ステップ|作業|タスク))|残り|残タスク|残作業|今後|未(?:対応|実装|完了)",
    zh: "下一步|接下来|接下來|待办|待辦|剩下|剩余|剩餘|还需|還需|后续|後續",
  }),
  /** The very next piece of work, which whatever was done next has overtaken. */
  upNext: anywhere({ en: "next", ja: "次[はにの]", zh: "下一步|接下来|接下來" }),
  /** A claim that checks pass, which only the record can make. */
  passClaim: anywhere({
    en: "pass(?:es|ed|ing)?(?= ?[.,;:!)]|$| (?:now|again|with|after|on|in|end|clean|success|locally|and|too))|green|(?:suite|tests|build|lint|checks) (?:is|are) (?:now )?(?:clean|fine|ok)|everything works|succeed(?:s|ed)|no longer fails?|no (?:more )?failing tests|exit(?:s|ed) with 0|(?:compiles|builds) (?:clean|fine|success|without)\\w*|(?:build|compilation) (?:succeed|is clean|success)\\w*",
    ja: "(?:テスト|ビルド|[Ll]int|チェック).{0,20}(?:パス|通り|通っ|通過|成功)|問題なし",
    zh: "通过|通過|全过|全過",
  }),
  admission: anywhere({
    en: "(?<!\\b(?:no|0|zero|previously|longer|more) )fail(?:s|ed|ing|ures?)?|except|(?:not|\\w+n't) (?:yet )?pass\\w*|tim(?:ed|es) out|still (?:running|pending)",
    ja: "失敗|通りません|通らな|以外",
    zh: "失败|失敗|未通|没通|沒通|除了",
  }),
  /** A claim about what is committed or pushed, which goes stale within a turn or two. */
  gitClaim: anywhere({
    en: "(?:un)?committed|pushed|(?:un)?staged|work(?:ing )?tree|amended|new commit",
    ja: "コミット(?:完了|しました|済|する)|プッシュ|ワーキングツリー",
    zh: "已提交|已推送|未提交",
  }),
  /** One that any later change or commit makes false. */
  treeClaim: anywhere({
    en: "uncommitted|not (?:yet )?committed|(?:work(?:ing)? ?tree|working directory) (?:is|was) (?:now |still )?(?:clean|dirty)|nothing to commit",
    ja: "ワーキングツリー|未コミット",
    zh: "未提交|工作[区區].{0,4}(?:干净|乾淨)",
  }),
  /** Leans on the sentence before it. */
  anaphor: opening({
    en: "(?:this|that|it|they)(?:'s|'re|'ll)?|these|those|its|so|but|which|otherwise|both|then|instead|however|and|or|if (?:yes|no|so|not)|either way",
    ja: "これ|それ|この|その|そのため|なので|しかし|ただし|つまり",
    zh: "这|這|那|它|所以|但|因此|不过|不過|也就是",
  }),
  /** Points back from the middle of a sentence. */
  backReference: anywhere({
    en: "(?:this|that) (?:problem|issue|error|bug|failure|approach)|the (?:latter|former)|^with(?:out)? (?:it|them|this|that)(?=,)|(?:it|they) (?:is|are|does|do)(?:n't| not)?(?=\\.$)",
    ja: "[こそ]の(?:問題|エラー|件|方法)",
    zh: "[这這那][个個](?:问题|問題|错误|錯誤|方法)",
  }),
  /** Points at what was just said or shown. */
  pointing: anywhere({
    en: "^(?:\\S+ )?th(?:is|at)(?:'s| is| was| seems| looks| did| would| works| worked)|(?:be|do|apply|kill|drop|remove|delete|undo|revert|fix|use|try|like) th(?:is|at)(?=[,.!?]|$| one| too| then| again)",
    ja: "^[こそ]れ[はをでが]",
    zh: "^(?:就是|把)?[这這那](?:个|個|样|樣)?(?:是|就|不|删|刪)",
  }),
  /** Takes back some of the sentence before it. */
  qualification: opening({
    en: "but|however|that said|except|instead",
    ja: "しかし|ただし|ただ、|ですが",
    zh: "但|不过|不過|然而",
  }),
  /** Owns that something was never checked, which takes back some of any claim before it. */
  untested: anywhere({
    en: "(?:tests?|checks?)\\b.{0,40}\\bskipped|untested|(?:did|have|has|was|were)(?:n't| not) (?:been )?(?:run|tested|verified)",
    ja: "未(?:検証|実行)|(?:実行|検証|テスト)(?:は)?していません",
    zh: "[未没沒]有?(?:测试|測試|验证|驗證)过?",
  }),
  /** A question that lacks its mark. */
  asking: anywhere({
    en: "^(?:what|why|how|where|who|which|is|are|does|do (?:we|you|i)|did|should (?:we|i)|any idea)|^when (?:is|do|did|does|was)",
    ja: "(?:です|ます|でしょう|の)か[。]?$|かな[。]?$|教えて",
    zh: "[吗嗎呢][。]?$|为什么|為什麼|怎么|怎麼|是不是",
  }),
  negation: anywhere({
    en: "not|never|no|\\w+n't|dont|cannot|avoid|without|stopped|dropped",
    ja: "ない|ません|禁止|不可|やめ|非対応",
    zh: "不|没|沒|别|別|禁止",
  }),

  // Standing notes.
  /** Introduces a remark in passing. */
  aside: opening({
    en: "by the way|btw|fyi|note(?: that)?|also|and|but|oh|ok|okay|actually|please|remember(?: that)?|keep in mind(?: that)?|just so you know|heads up|important|one more thing|correction|update|for the record|reminder|because|since|no(?=,)",
    ja: "ちなみに|なお|あと|それと|ただし|注意|前提として|ところで|そういえば|念のため|補足|訂正",
    zh: "顺便说一下|順便說一下|顺便|順便|另外|对了|對了|注意|还有|還有|记住|記住",
  }),
  /** Speaks of the project as a whole, or of every time. */
  lasting: anywhere({
    en:
      "^(?:this|our|the) (?:whole |entire )?(?:project|repo|repository|codebase|monorepo|team|company) (?:only |always |never |now |no longer )?(?:does(?:n't| not)|do(?:n't| not)|uses?|runs?|requires?|targets?|supports?|follows?|must|can(?:'t|not)|won't|is (?:deployed|built|written|pinned|hosted|licensed|an?)|deploys?)" +
      "|^we (?:only |always |never |now |no longer |don't |do not |can't |cannot |must |must not )?(?:use|support|deploy|target|follow|allow|require|run on|host)|^we (?:always|never)|^we(?:'ve| have)? (?:switched|moved|migrated) (?:from \\S+ )?to|^we (?:have to|need to|must) support|^we(?:'re| are) (?:stuck )?on \\w+ ?v?\\d+" +
      "|^all \\w+(?: \\w+)? (?:(?:are|is) (?:stored|kept|written)|must)|^(?:the )?\\w+(?: \\w+)? (?:is|are) (?:always|never) (?:stored|kept|written|committed|edited|logged)|^i (?:always )?prefer \\w+ \\w+s" +
      "|^(?:you (?:must|should) |we (?:must|should) )?(?:always|never) (?!(?:the|an?|on|in|at|with|for|from|to|after|before|when|again|once|locally|here|there|this|that|it|my|so|been|had|got|did|saw|knew)\\b|mind|seen|heard|gets?|fails?|returns?|\\w+ed\\b|\\w+[^s]s\\b)\\w+|^don't ever|^(?:from now on|going forward|as a rule)|from now on\\W?$" +
      "|^no \\w+(?: \\w+){0,2} in this (?:project|repo|codebase)|^(?:in|for) this (?:project|repo|codebase)(?:,? (?:we|always|never|use|don't|do not|all|every)|, \\w+s (?:live|go|are|use|must))|^(?:use|prefer|don't use|do not use) .{2,60} (?:in|for) this (?:project|repo|codebase)|^in this (?:project|repo|codebase),? (?:\\w+ ){1,3}(?:is|are) (?:always|never)|^all \\w+ in the \\w+ (?:are|must)|^our \\w+ (?:has to|must) (?:stay|remain)|^our (?:convention|policy|rule) is",
    ja: "^(?:この|本|うちの)(?:プロジェクト|リポジトリ|レポ|チーム)(?:で|に)?は|^(?:今後(?!の|とも|どう|[もは]?よろしく)|これからは)|(?:決まり|ルール)(?:です|になって)|^うち(?:で)?は|(?:常に|絶対に?|いつも).{1,40}(?:こと|ないで|して|使って)|必ず.{1,40}(?:こと|ルール)|禁止(?:です)?[。]?$|(?:しない|使わない)こと[。]?$|(?:main|master).{0,10}直接.{1,20}ないで",
    zh: "^(?:这个|這個|本|我们的?|我們的?)(?:项目|專案|項目|仓库|倉庫)(?:都|只|里|裡)?(?:不|用|使用|是|需要|必须|必須|采用|採用|支持|支援|要求)|^(?:我们|我們)(?:都|只|不|一律)?(?:用|使用|采用|採用)(?:的是)? ?[A-Za-z]|^(?:以后|以後|今后|今後).{0,12}(?:都|请|請|不要|别|別|统一|統一|记得|記得|必须|必須)|^所有.{1,10}(?:必须|必須|都要)|一律|永远不要|永遠不要",
  }),
  /** Introduces somebody else's words. */
  citation: anywhere({
    en: "(?:says?|said|wrote|reads|from|following|below|pasted?|translate|summari[sz]e|review|e-?mail|message|ticket|comment|tweet|error|output|log|question)\\b.{0,60}:(?= |$)|summari[sz]e|translate|proofread|(?:this|that|following|below|their|his|her) (?:e-?mail|message|ticket|thread|tweet|text)",
    ja: "(?:以下|下記|次の).{0,40}[:：。]$|(?:翻訳|英訳|和訳|要約|添削)(?:.{0,20}[:：]|して)|(?:以下|下記|次|こ)のメ(?:ール|ッセージ)",
    zh: "(?:如下|下面).{0,40}[:：。]$|(?:翻译|翻譯|总结|總結|润色|潤飾|他说|他說|写道|寫道).{0,20}[:：]|(?:翻译|翻譯|总结|總結|润色|潤飾)一下|[这這](?:封|条消息|則訊息)",
  }),
  /** Asks in so many words for what follows to be kept. */
  keep: opening({ en: "(?:please )?(?:remember|keep in mind) that", ja: "覚えておいて", zh: "请?记住|請?記住" }),
  /** A part that any project has one of, so that "<part> is <name>" is a lasting fact and replaces an earlier one. */
  part: anywhere({
    en: "auth|authentication|database|db|orm|ci|package manager|test runner|test framework|framework|linter|formatter|bundler|runtime|hosting|deploys?|deployment|backend|frontend|cache|queue|storage|payments|infra|infrastructure|(?:default|main|base) branch|prod|production|staging",
    ja: "認証(?:基盤)?|データベース|パッケージマネージャー?|パッケージ管理|フレームワーク|デプロイ先?|本番(?:環境|の?DB)?|インフラ|バックエンド|フロントエンド|決済|リンター",
    zh: "生产环境|生產環境|认证|認證|鉴权|数据库|資料庫|包管理器?|套件管理|框架|部署|后端|後端|前端",
  }),
  /** One of those that is made of many things, so that naming another takes nothing back. */
  broadPart: opening({
    en: "backend|frontend|prod|production|staging|infra|infrastructure",
    ja: "本番(?:環境)?$|インフラ|バックエンド|フロントエンド",
    zh: "生产环境|生產環境|后端|後端|前端",
  }),
  /** Says that a tool is used, and not what for. */
  usage: anywhere({
    en: "us(?:e|es|ing)|prefer|this|our|project|repo|repository|codebase|team|now|always|only|longer|anymore|instead|rather|than|over|switched|moved|migrated|from|going|forward|please|here|everywhere",
    ja: "(?:この|本|うちの)(?:プロジェクト|リポジトリ)|今後|これから|常に|必ず|使[うっいわ]|使用|変更|移行|[\\u3041-\\u3096]",
    zh: "(?:这个|這個|本|我们的?|我們的?)(?:项目|專案)?|以后|以後|统一|統一|一律|使用|改[用成]|换成|換成|用的是|[都用是了要]",
  }),
  /** Joins a part to its name. */
  copula: anywhere({
    en: "(?:is|are)(?: now| handled by| done with| on| via| in)?|uses?|runs? on|go(?:es)? through",
    ja: "に?は",
    zh: "改成|换成|換成|部署在|用的是|使用|采用|採用|改用|是|用",
  }),
  /** Ties a statement to the moment, the thing at hand, or a doubt. */
  fleeting: anywhere({
    en: "yet|for now|right now|today|tonight|this time|currently|at the moment|still|again|just|until|anything(?=\\W?$)|this (?!project|repo|codebase|monorepo)\\w+|these|those|^(?:always|never) \\w+ them|(?:do|use|touch|run|like) (?:that|this|it)|think|maybe|perhaps|probably|seems?|guess|wonder|might|if|broken|failing|fails|slow|down|wrong|crash\\w*|can you|could you|(?:doesn't|does not) (?:have|seem)|(?:compile|build|work|start)(?=\\W?$)",
    ja: "今回|今は|今日|まだ|一旦|いったん|とりあえず|さっき|これ[をはが]|それ[をはが]|ここ|この(?!プロジェクト|リポジトリ|レポ|チーム)|かも|と思|たぶん|多分|もし|壊れ|落ち|エラー|遅い|たいです|たい[。]?$|(?:実装|追加|修正|作成|変更|移行|調査)して",
    zh: "这次|這次|再说|再說|吧[。！]?$|暂时|暫時|今天|先不|先别|先別|还没|還沒|这里|這裡|可能|也许|也許|觉得|覺得|如果|坏了|壞了|报错|報錯|帮我|幫我",
  }),
};

export type CueName = keyof typeof CUES;

/** Tools of which a project picks one, so that naming another contradicts the first. */
export const RIVALS = [
  "npm pnpm yarn bun",
  "pip poetry uv pipenv conda",
  "jest vitest mocha",
  "postgres postgresql mysql mariadb sqlite mongodb",
  "eslint biome",
  "maven gradle",
  "tabs spaces",
].map((group) => group.split(" "));

const straightened = (text: string): string => text.replaceAll("’", "'");

/** The text with the cue's words taken out. */
export const without = (name: CueName, text: string): string => straightened(text).replace(CUES[name], "");

export const hasNoWords = (text: string): boolean => !/[\p{L}\p{N}]/u.test(text);

export const says = (name: CueName, text: string): boolean => straightened(text).search(CUES[name]) >= 0;

export const saysOnly = (name: CueName, text: string): boolean => hasNoWords(without(name, text));

export const saysAny = (names: CueName[], text: string): boolean => names.some((name) => says(name, text));

export const givesReason = (text: string): boolean => saysAny(["cause", "justification"], text);

/** An approach that was given up, or a wall that was met. */
export const isSetback = (text: string): boolean => saysAny(["undone", "inVain", "unable", "hazard"], text);

/** The text after any opening words of this kind, exactly as it was written. */
export function after(name: CueName, text: string): string {
  let rest = text;
  while (says(name, rest)) {
    rest = rest.slice(rest.length - without(name, rest).length).replace(/^[\s,.!:—–、。，！：-]+/, "");
  }
  return rest;
}
