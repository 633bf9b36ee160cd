<?xml version="1.0" encoding="UTF-8"?>
<!-- INVENTED: written for sensemill's demo. No page is from Wikipedia, and the places and people do not exist. -->
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="de">
  <siteinfo>
    <sitename>Erfundenes Beispielwiki</sitename>
    <dbname>dewiki</dbname>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="6" case="first-letter">Datei</namespace>
      <namespace key="10" case="first-letter">Vorlage</namespace>
      <namespace key="14" case="first-letter">Kategorie</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>Vorlage:Begriffsklärung</title><ns>10</ns><id>1</id>
    <revision>
      <id>1001</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Diese Seite unterscheidet die Bedeutungen eines Wortes.__DISAMBIG__</text>
    </revision>
  </page>
  <page>
    <title>Bahn</title><ns>0</ns><id>2</id>
    <revision>
      <id>1002</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Bahn''' steht für:
* [[Eisenbahn]], ein Verkehrsmittel, dessen Züge auf Schienen fahren
* [[Laufbahn]], der berufliche Werdegang eines Menschen
* [[Umlaufbahn]], der Weg eines Satelliten oder Planeten um einen Himmelskörper

{{Begriffsklärung}}</text>
    </revision>
  </page>
  <page>
    <title>Bank</title><ns>0</ns><id>3</id>
    <revision>
      <id>1003</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Bank''' steht für:
* [[Bank (Kreditinstitut)]], ein Unternehmen, das Konten führt und Kredite vergibt
* [[Sitzbank]], ein Sitzmöbel für mehrere Personen

{{Begriffsklärung}}</text>
    </revision>
  </page>
  <page>
    <title>Schloss</title><ns>0</ns><id>4</id>
    <revision>
      <id>1004</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Schloss''' steht für:
* [[Schloss (Bauwerk)]], der repräsentative Wohnsitz eines Fürsten
* [[Schloss (Technik)]], eine Vorrichtung, die mit einem Schlüssel verriegelt wird

{{Begriffsklärung}}</text>
    </revision>
  </page>
  <page>
    <title>Gericht</title><ns>0</ns><id>5</id>
    <revision>
      <id>1005</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Gericht''' steht für:
* [[Gericht (Justiz)]], eine staatliche Stelle, die über Klagen entscheidet
* [[Gericht (Speise)]], eine fertig zubereitete Speise

{{Begriffsklärung}}</text>
    </revision>
  </page>
  <page>
    <title>Kiefer</title><ns>0</ns><id>6</id>
    <revision>
      <id>1006</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Kiefer''' steht für:
* [[Kiefern]], eine Gattung der Nadelbäume
* [[Kiefer (Anatomie)]], der Knochen des Schädels, der die Zähne trägt

{{Begriffsklärung}}</text>
    </revision>
  </page>
  <page>
    <title>Schienenbahn</title><ns>0</ns><id>7</id><redirect title="Eisenbahn" />
    <revision>
      <id>1007</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">#WEITERLEITUNG [[Eisenbahn]]</text>
    </revision>
  </page>
  <page>
    <title>Eisenbahn</title><ns>0</ns><id>8</id>
    <revision>
      <id>1008</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Die '''Eisenbahn''', kurz Bahn, ist ein Verkehrsmittel, dessen Züge auf Schienen fahren. Sie befördert Fahrgäste und Güter von Bahnhof zu Bahnhof.

== Betrieb ==

Wer eine Bahn betreibt, braucht eine Zulassung für Strecke und Fahrzeuge. Signale und ein fester [[Fahrplan]] halten die Züge auf Abstand.</text>
    </revision>
  </page>
  <page>
    <title>Laufbahn</title><ns>0</ns><id>9</id>
    <revision>
      <id>1009</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Eine '''Laufbahn''' ist der berufliche Werdegang eines Menschen. Bei Beamten führt diese Bahn vom Eingangsamt über jede Beförderung bis zum höchsten Amt des Dienstes.

== Zugang ==

Die Zulassung zu einer beruflichen Bahn setzt meist eine Ausbildung und eine Prüfung voraus. Über den Aufstieg entscheiden Eignung und Leistung.</text>
    </revision>
  </page>
  <page>
    <title>Umlaufbahn</title><ns>0</ns><id>10</id>
    <revision>
      <id>1010</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Eine '''Umlaufbahn''' ist der Weg, auf dem ein Satellit oder Planet einen Himmelskörper umkreist. Die Bahn hat die Form einer Ellipse.

== Höhe ==

Auf einer niedrigen Bahn umrundet ein Satellit die Erde in anderthalb Stunden. Mit der Höhe wächst die Dauer eines Umlaufs.</text>
    </revision>
  </page>
  <page>
    <title>Bank (Kreditinstitut)</title><ns>0</ns><id>11</id>
    <revision>
      <id>1011</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Eine '''Bank''' ist ein Unternehmen, das Konten führt, Geld verwahrt und Kredite vergibt. Sie lebt von Zinsen und Entgelten ihrer Kunden.</text>
    </revision>
  </page>
  <page>
    <title>Sitzbank</title><ns>0</ns><id>12</id>
    <revision>
      <id>1012</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Eine '''Sitzbank''', kurz Bank, ist ein Sitzmöbel für mehrere Personen. Sie besteht aus Holz oder Stein und steht oft im Park.</text>
    </revision>
  </page>
  <page>
    <title>Schloss (Bauwerk)</title><ns>0</ns><id>13</id>
    <revision>
      <id>1013</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Ein '''Schloss''' ist der repräsentative Wohnsitz eines Fürsten. Viele dieser Bauten haben Säle, Türme und einen Park und stehen heute unter Denkmalschutz.</text>
    </revision>
  </page>
  <page>
    <title>Schloss (Technik)</title><ns>0</ns><id>14</id>
    <revision>
      <id>1014</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Ein '''Schloss''' ist eine Vorrichtung, die eine Tür oder ein Fahrrad sichert. Ein passender Schlüssel dreht den Zylinder und schiebt den Riegel zurück.</text>
    </revision>
  </page>
  <page>
    <title>Gericht (Justiz)</title><ns>0</ns><id>15</id>
    <revision>
      <id>1015</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Ein '''Gericht''' ist eine staatliche Stelle, die über Klagen entscheidet. Seine Richter hören die Parteien, erheben Beweis und sprechen das Urteil.</text>
    </revision>
  </page>
  <page>
    <title>Gericht (Speise)</title><ns>0</ns><id>16</id>
    <revision>
      <id>1016</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Ein '''Gericht''' ist eine fertig zubereitete Speise. Der Koch bereitet es nach einem Rezept aus mehreren Zutaten zu.</text>
    </revision>
  </page>
  <page>
    <title>Kiefern</title><ns>0</ns><id>17</id>
    <revision>
      <id>1017</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Die '''Kiefern''' sind eine Gattung der Nadelbäume. Eine Kiefer hat lange Nadeln, harziges Holz und einen hohen Stamm.</text>
    </revision>
  </page>
  <page>
    <title>Kiefer (Anatomie)</title><ns>0</ns><id>18</id>
    <revision>
      <id>1018</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der '''Kiefer''' ist der Knochen des Schädels, der die Zähne trägt. Ein Gelenk bewegt ihn beim Kauen und Sprechen.</text>
    </revision>
  </page>
  <page>
    <title>Fahrplan</title><ns>0</ns><id>19</id>
    <revision>
      <id>1019</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Fahrplan der [[Eisenbahn|Bahn]] nennt für jeden Zug die Abfahrt am Bahnhof. Fahrgäste planen danach ihre Reise.

Bei Bauarbeiten am Gleis ändert die [[Eisenbahn|Bahn]] den Fahrplan, und einzelne Züge fallen aus.</text>
    </revision>
  </page>
  <page>
    <title>Bahnhof Musterstadt</title><ns>0</ns><id>20</id>
    <revision>
      <id>1020</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Seit 1871 hält die [[Eisenbahn|Bahn]] in Musterstadt. Der Bahnhof hat vier Gleise und zwei Bahnsteige.

Pendler fahren von hier mit der [[Schienenbahn|Bahn]] zur Arbeit, denn der Zug ist schneller als das Auto.</text>
    </revision>
  </page>
  <page>
    <title>Fahrgastrechte</title><ns>0</ns><id>21</id>
    <revision>
      <id>1021</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Hat der Zug eine Stunde Verspätung, so muss die [[Eisenbahn|Bahn]] dem Fahrgast einen Teil des Fahrpreises erstatten.

Reisende, die den Anschluss verpassen, bringt die [[Eisenbahn|Bahn]] mit dem nächsten Zug ans Ziel. Die Fahrkarte bleibt gültig.</text>
    </revision>
  </page>
  <page>
    <title>Lokomotive</title><ns>0</ns><id>22</id>
    <revision>
      <id>1022</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Eine neue Lokomotive darf die [[Eisenbahn|Bahn]] erst nach der Zulassung auf der Strecke einsetzen. Geprüft werden Bremsen, Räder und Signale.

Früher fuhr die [[Schienenbahn|Bahn]] mit Dampf, heute ziehen elektrische Lokomotiven ihre Wagen über die Schienen.</text>
    </revision>
  </page>
  <page>
    <title>Güterverkehr</title><ns>0</ns><id>23</id>
    <revision>
      <id>1023</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Kohle, Stahl und Container befördert die [[Eisenbahn|Bahn]] in langen Güterzügen. Der Verkehr auf der Schiene entlastet die Straße.

Das Werk hat ein eigenes Gleis, auf dem die [[Eisenbahn|Bahn]] jede Nacht beladene Wagen abholt.</text>
    </revision>
  </page>
  <page>
    <title>Talstrecke Beispielheim</title><ns>0</ns><id>24</id>
    <revision>
      <id>1024</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Die eingleisige [[Eisenbahn|Bahn]] führt durch drei Tunnel nach Beispielheim. Der Betrieb der Strecke ruhte zwanzig Jahre lang.

Ein Verein erhielt die Zulassung für den Betrieb der [[Eisenbahn|Bahn]] und fährt sonntags mit alten Triebwagen.</text>
    </revision>
  </page>
  <page>
    <title>Bahnübergang</title><ns>0</ns><id>25</id>
    <revision>
      <id>1025</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Wo eine Straße die Gleise der [[Eisenbahn|Bahn]] kreuzt, warnen Schranken und Signale vor dem Zug.

Für einen Unfall beim Betrieb haftet die [[Eisenbahn|Bahn]] auch dann, wenn der Lokführer rechtzeitig gebremst hat.</text>
    </revision>
  </page>
  <page>
    <title>Schienenlärm</title><ns>0</ns><id>26</id>
    <revision>
      <id>1026</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Anwohner der Strecke verlangen von der [[Eisenbahn|Bahn]] eine Wand gegen den Lärm der Züge.

Nachts fährt die [[Eisenbahn|Bahn]] mit leiseren Wagen, und die Schienen werden regelmäßig geschliffen.</text>
    </revision>
  </page>
  <page>
    <title>Bahnsteig</title><ns>0</ns><id>27</id>
    <revision>
      <id>1027</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Am Bahnsteig steigen die Fahrgäste in die [[Eisenbahn|Bahn]] ein. Im Winter muss er von Schnee und Eis geräumt werden.

Die [[Eisenbahn|Bahn]] kündigt den Reisenden jede Verspätung und jeden Wechsel des Gleises am Bahnsteig an.</text>
    </revision>
  </page>
  <page>
    <title>Fahrkarte</title><ns>0</ns><id>28</id>
    <revision>
      <id>1028</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Wer mit der [[Eisenbahn|Bahn]] reist, kauft vor der Fahrt eine Fahrkarte. Im Zug wird sie kontrolliert.

Eine Regelung im Tarif der [[Eisenbahn|Bahn]] lässt Kinder im Nahverkehr ohne Fahrpreis mitfahren.</text>
    </revision>
  </page>
  <page>
    <title>Beamter</title><ns>0</ns><id>29</id>
    <revision>
      <id>1029</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Ein Beamter beginnt seine [[Laufbahn|Bahn]] im Eingangsamt. Nach der Probezeit ist die erste Beförderung möglich.

Der Dienstherr darf einen Beamten nur dann in eine andere [[Laufbahn|Bahn]] versetzen, wenn dieser die Befähigung dafür hat.</text>
    </revision>
  </page>
  <page>
    <title>Höherer Dienst</title><ns>0</ns><id>30</id>
    <revision>
      <id>1030</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Die Zulassung zur [[Laufbahn|Bahn]] des höheren Dienstes setzt ein Studium und eine Prüfung voraus.

Bewerber, die diese berufliche [[Laufbahn|Bahn]] einschlagen, leisten zuerst einen Vorbereitungsdienst.</text>
    </revision>
  </page>
  <page>
    <title>Aufstieg im Beruf</title><ns>0</ns><id>31</id>
    <revision>
      <id>1031</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Aufstieg in die höhere [[Laufbahn|Bahn]] steht Beamten mit sehr guter Beurteilung offen.

Eine Regelung über das Alter darf erfahrenen Bewerbern die berufliche [[Laufbahn|Bahn]] nicht ohne Grund versperren.</text>
    </revision>
  </page>
  <page>
    <title>Erika Beispiel</title><ns>0</ns><id>32</id>
    <revision>
      <id>1032</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Erika Beispiel schlug nach dem Studium die wissenschaftliche [[Laufbahn|Bahn]] ein und wurde mit vierzig Jahren Professorin.

Ihre berufliche [[Laufbahn|Bahn]] führte sie von der Stelle einer Assistentin bis in das Amt der Rektorin.</text>
    </revision>
  </page>
  <page>
    <title>Max Muster</title><ns>0</ns><id>33</id>
    <revision>
      <id>1033</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Max Muster wählte wie sein Vater die militärische [[Laufbahn|Bahn]] und erreichte den Rang eines Majors.

Eine Krankheit beendete seine [[Laufbahn|Bahn]] als Offizier; danach arbeitete er im Dienst der Verwaltung.</text>
    </revision>
  </page>
  <page>
    <title>Elternzeit</title><ns>0</ns><id>34</id>
    <revision>
      <id>1034</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Die Elternzeit darf eine Arbeitnehmerin in ihrer beruflichen [[Laufbahn|Bahn]] nicht zurückwerfen. Der Arbeitgeber muss sie bei einer Beförderung berücksichtigen.

Wer seine [[Laufbahn|Bahn]] für die Familie unterbricht, kehrt auf eine gleichwertige Stelle mit gleichem Gehalt zurück.</text>
    </revision>
  </page>
  <page>
    <title>Dienstliche Beurteilung</title><ns>0</ns><id>35</id>
    <revision>
      <id>1035</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Die dienstliche Beurteilung entscheidet über die weitere [[Laufbahn|Bahn]] einer Beamtin. Sie bewertet Eignung, Befähigung und Leistung.

Eine schlechte Note kann die [[Laufbahn|Bahn]] eines Bewerbers um Jahre verzögern, weil das höhere Amt an andere geht.</text>
    </revision>
  </page>
  <page>
    <title>Ausbildung</title><ns>0</ns><id>36</id>
    <revision>
      <id>1036</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Mit der Ausbildung legen junge Menschen den Grund für ihre berufliche [[Laufbahn|Bahn]]. Am Ende steht eine Prüfung.

Nach der Lehre wechselte mancher die [[Laufbahn|Bahn]] und machte in einem anderen Beruf Karriere.</text>
    </revision>
  </page>
  <page>
    <title>Personalentwicklung</title><ns>0</ns><id>37</id>
    <revision>
      <id>1037</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Arbeitgeber plant mit jedem Mitarbeiter dessen [[Laufbahn|Bahn]] im Unternehmen, von der Fortbildung bis zur Stelle mit Führungsaufgaben.

Fachleute können eine eigene [[Laufbahn|Bahn]] einschlagen, in der Gehalt und Karriere nicht von der Leitung einer Abteilung abhängen.</text>
    </revision>
  </page>
  <page>
    <title>Satellit</title><ns>0</ns><id>38</id>
    <revision>
      <id>1038</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Eine Rakete bringt den Satelliten auf seine [[Umlaufbahn|Bahn]] um die Erde. Dort kreist er viele Jahre.

Kleine Triebwerke halten den Satelliten in der richtigen Höhe, wenn er von seiner [[Umlaufbahn|Bahn]] abweicht.</text>
    </revision>
  </page>
  <page>
    <title>Planet</title><ns>0</ns><id>39</id>
    <revision>
      <id>1039</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Jeder Planet umkreist die Sonne auf einer elliptischen [[Umlaufbahn|Bahn]]. Ein Umlauf der Erde dauert ein Jahr.

Die Schwerkraft der Sonne hält die Planeten auf ihrer [[Umlaufbahn|Bahn]] im Weltraum.</text>
    </revision>
  </page>
  <page>
    <title>Mond</title><ns>0</ns><id>40</id>
    <revision>
      <id>1040</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Mond zieht seine [[Umlaufbahn|Bahn]] um die Erde in gut 27 Tagen.

Weil seine [[Umlaufbahn|Bahn]] eine Ellipse ist, schwankt der Abstand des Mondes zur Erde bei jedem Umlauf.</text>
    </revision>
  </page>
  <page>
    <title>Weltraumschrott</title><ns>0</ns><id>41</id>
    <revision>
      <id>1041</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Trümmer alter Raketen kreisen auf derselben [[Umlaufbahn|Bahn]] wie viele Satelliten. Eine Kollision im All erzeugt neue Splitter.

Am Ende seiner Mission soll ein Satellit die [[Umlaufbahn|Bahn]] verlassen und in der Atmosphäre verglühen.</text>
    </revision>
  </page>
  <page>
    <title>Geostationärer Satellit</title><ns>0</ns><id>42</id>
    <revision>
      <id>1042</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Auf der geostationären [[Umlaufbahn|Bahn]] steht ein Satellit scheinbar still über dem Äquator. Ihre Höhe beträgt fast {{formatnum:36000}} Kilometer.

Für jede Position auf dieser [[Umlaufbahn|Bahn]] werden Frequenzen zugeteilt, damit sich die Satelliten nicht stören.</text>
    </revision>
  </page>
  <page>
    <title>Raumstation</title><ns>0</ns><id>43</id>
    <revision>
      <id>1043</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Die Raumstation umrundet die Erde auf einer niedrigen [[Umlaufbahn|Bahn]] in 400 Kilometern Höhe.

Ein Frachter hebt mit seinem Triebwerk die [[Umlaufbahn|Bahn]] der Station an, weil die Atmosphäre sie bremst.</text>
    </revision>
  </page>
  <page>
    <title>Komet</title><ns>0</ns><id>44</id>
    <revision>
      <id>1044</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Ein Komet nähert sich der Sonne auf einer lang gestreckten [[Umlaufbahn|Bahn]]. Astronomen berechnen daraus seine Wiederkehr.

Der Planet Jupiter kann einen Kometen durch seine Schwerkraft aus der [[Umlaufbahn|Bahn]] lenken.</text>
    </revision>
  </page>
  <page>
    <title>Trägerrakete</title><ns>0</ns><id>45</id>
    <revision>
      <id>1045</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Zehn Minuten nach dem Start erreicht die Oberstufe der Rakete die geplante [[Umlaufbahn|Bahn]] und setzt den Satelliten aus.

Zündet das Triebwerk zu kurz, so bleibt die Nutzlast auf einer zu niedrigen [[Umlaufbahn|Bahn]] und ist für die Mission verloren.</text>
    </revision>
  </page>
  <page>
    <title>Darlehen</title><ns>0</ns><id>46</id>
    <revision>
      <id>1046</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Die [[Bank (Kreditinstitut)|Bank]] zahlt das Darlehen aus, und der Kunde schuldet ihr Zinsen und Tilgung.

Bleiben die Raten aus, so darf die [[Bank (Kreditinstitut)|Bank]] den Kredit kündigen.</text>
    </revision>
  </page>
  <page>
    <title>Girokonto</title><ns>0</ns><id>47</id>
    <revision>
      <id>1047</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Für das Konto verlangt die [[Bank (Kreditinstitut)|Bank]] ein monatliches Entgelt. Der Kunde kann Geld abheben und überweisen.

Eine Überweisung, die der Kunde nicht veranlasst hat, muss die [[Bank (Kreditinstitut)|Bank]] seinem Konto wieder gutschreiben.</text>
    </revision>
  </page>
  <page>
    <title>Sparbuch</title><ns>0</ns><id>48</id>
    <revision>
      <id>1048</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Auf das Guthaben zahlt die [[Bank (Kreditinstitut)|Bank]] dem Sparer jährlich Zinsen.

Das Geld der Kunden ist auch bei einer Insolvenz der [[Bank (Kreditinstitut)|Bank]] gesichert.</text>
    </revision>
  </page>
  <page>
    <title>Grundschuld</title><ns>0</ns><id>49</id>
    <revision>
      <id>1049</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Als Sicherheit für den Kredit lässt sich die [[Bank (Kreditinstitut)|Bank]] eine Grundschuld bestellen.

Ist das Darlehen getilgt, gibt die [[Bank (Kreditinstitut)|Bank]] die Sicherheit frei.</text>
    </revision>
  </page>
  <page>
    <title>Anlageberatung</title><ns>0</ns><id>50</id>
    <revision>
      <id>1050</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Empfiehlt die [[Bank (Kreditinstitut)|Bank]] ihrem Kunden Aktien, so muss sie über Risiko und Provision aufklären.

Der Berater der [[Bank (Kreditinstitut)|Bank]] fragt, wie viel Geld der Kunde anlegen will.</text>
    </revision>
  </page>
  <page>
    <title>Geschäftsbedingungen</title><ns>0</ns><id>51</id>
    <revision>
      <id>1051</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Eine Klausel, mit der die [[Bank (Kreditinstitut)|Bank]] ein Entgelt für die Bearbeitung eines Darlehens fordert, benachteiligt Verbraucher.

Die [[Bank (Kreditinstitut)|Bank]] darf Zinsen und Gebühren für das Konto nicht ohne Zustimmung erhöhen.</text>
    </revision>
  </page>
  <page>
    <title>Stadtpark Musterstadt</title><ns>0</ns><id>52</id>
    <revision>
      <id>1052</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Am Teich steht eine [[Sitzbank|Bank]] aus Holz, auf der Spaziergänger im Schatten sitzen.

Die Gemeinde lässt jede [[Sitzbank|Bank]] im Park einmal im Jahr streichen.</text>
    </revision>
  </page>
  <page>
    <title>Wanderweg</title><ns>0</ns><id>53</id>
    <revision>
      <id>1053</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Am Weg lädt eine [[Sitzbank|Bank]] zur Rast ein. Wanderer sitzen dort und genießen die Aussicht.

Eine morsche [[Sitzbank|Bank]] kann brechen, wenn sich jemand auf die Bretter setzt.</text>
    </revision>
  </page>
  <page>
    <title>Tischler</title><ns>0</ns><id>54</id>
    <revision>
      <id>1054</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Tischler baut eine [[Sitzbank|Bank]] mit Lehne aus Eiche und leimt die Sitzfläche aus drei Brettern.

Zum Tisch gehören zwei Stühle und eine hölzerne [[Sitzbank|Bank]] ohne Lehne.</text>
    </revision>
  </page>
  <page>
    <title>Spielplatz</title><ns>0</ns><id>55</id>
    <revision>
      <id>1055</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Die Eltern sitzen auf einer [[Sitzbank|Bank]] neben dem Sandkasten.

Lockere Schrauben an einer [[Sitzbank|Bank]] findet der Bauhof der Gemeinde bei seiner Kontrolle.</text>
    </revision>
  </page>
  <page>
    <title>Bauerngarten</title><ns>0</ns><id>56</id>
    <revision>
      <id>1056</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Vor dem Haus steht eine steinerne [[Sitzbank|Bank]], auf der man abends in der Sonne sitzt.

Im Winter kommt die [[Sitzbank|Bank]] aus dem Garten in den Schuppen, damit ihr Holz nicht fault.</text>
    </revision>
  </page>
  <page>
    <title>Wartehäuschen</title><ns>0</ns><id>57</id>
    <revision>
      <id>1057</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Wer wartet, setzt sich auf die [[Sitzbank|Bank]] unter dem Dach.

Die Sitzfläche der [[Sitzbank|Bank]] bietet Platz für vier Personen.</text>
    </revision>
  </page>
  <page>
    <title>Beispielheim</title><ns>0</ns><id>58</id>
    <revision>
      <id>1058</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Über dem Ort liegt ein barockes [[Schloss (Bauwerk)|Schloss]], das der Herzog 1720 erbauen ließ.

Heute beherbergt das [[Schloss (Bauwerk)|Schloss]] ein Museum; Park und Festsaal sind für Besucher geöffnet.</text>
    </revision>
  </page>
  <page>
    <title>Denkmalschutz</title><ns>0</ns><id>59</id>
    <revision>
      <id>1059</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Wer ein [[Schloss (Bauwerk)|Schloss]] besitzt, muss Dach und Fassade als Denkmal erhalten.

Für neue Fenster im historischen [[Schloss (Bauwerk)|Schloss]] braucht der Eigentümer eine Genehmigung der Denkmalbehörde.</text>
    </revision>
  </page>
  <page>
    <title>Residenz</title><ns>0</ns><id>60</id>
    <revision>
      <id>1060</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Fürst wohnte mit seinem Hof im [[Schloss (Bauwerk)|Schloss]] und empfing Gäste im großen Saal.

Nach einem Brand erhielt das [[Schloss (Bauwerk)|Schloss]] einen neuen Flügel und zwei Türme.</text>
    </revision>
  </page>
  <page>
    <title>Barockgarten</title><ns>0</ns><id>61</id>
    <revision>
      <id>1061</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Alleen und Brunnen des Gartens sind auf das [[Schloss (Bauwerk)|Schloss]] ausgerichtet.

Von der Terrasse blickte der König über den Park vor seinem [[Schloss (Bauwerk)|Schloss]].</text>
    </revision>
  </page>
  <page>
    <title>Restaurierung</title><ns>0</ns><id>62</id>
    <revision>
      <id>1062</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Bei der Sanierung fand man im [[Schloss (Bauwerk)|Schloss]] ein Deckengemälde aus dem 18. Jahrhundert.

Die Fassade am [[Schloss (Bauwerk)|Schloss]] wurde nach alten Plänen des Baumeisters restauriert.</text>
    </revision>
  </page>
  <page>
    <title>Grafen von Musterland</title><ns>0</ns><id>63</id>
    <revision>
      <id>1063</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Die Grafen bauten ihre Burg zu einem [[Schloss (Bauwerk)|Schloss]] im Stil der Renaissance um.

Die adelige Familie verkaufte das [[Schloss (Bauwerk)|Schloss]] samt Park und Kapelle an das Land.</text>
    </revision>
  </page>
  <page>
    <title>Schlüssel</title><ns>0</ns><id>64</id>
    <revision>
      <id>1064</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Schlüssel passt nur in ein [[Schloss (Technik)|Schloss]] und dreht dort den Zylinder.

Bricht der Schlüssel im [[Schloss (Technik)|Schloss]] ab, lässt sich die Tür nicht mehr öffnen.</text>
    </revision>
  </page>
  <page>
    <title>Einbruch</title><ns>0</ns><id>65</id>
    <revision>
      <id>1065</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Dieb brach das [[Schloss (Technik)|Schloss]] der Tür mit einem Werkzeug auf.

Nach dem Einbruch zahlt die Versicherung ein neues [[Schloss (Technik)|Schloss]] samt Schlüsseln.</text>
    </revision>
  </page>
  <page>
    <title>Fahrraddiebstahl</title><ns>0</ns><id>66</id>
    <revision>
      <id>1066</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Ein Fahrrad sollte mit einem stabilen [[Schloss (Technik)|Schloss]] aus Stahl gesichert werden.

Diebe knacken ein dünnes [[Schloss (Technik)|Schloss]] mit dem Bolzenschneider in Sekunden.</text>
    </revision>
  </page>
  <page>
    <title>Schlüsseldienst</title><ns>0</ns><id>67</id>
    <revision>
      <id>1067</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Schlüsseldienst öffnet das [[Schloss (Technik)|Schloss]] der Wohnungstür meist ohne Schaden.

Klemmt der Riegel, so bohrt der Monteur das [[Schloss (Technik)|Schloss]] auf und tauscht den Zylinder aus.</text>
    </revision>
  </page>
  <page>
    <title>Mietwohnung</title><ns>0</ns><id>68</id>
    <revision>
      <id>1068</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Vermieter darf das [[Schloss (Technik)|Schloss]] an der Tür nicht austauschen, solange der Mieter dort wohnt.

Verliert der Mieter einen Schlüssel, muss oft das [[Schloss (Technik)|Schloss]] ersetzt werden.</text>
    </revision>
  </page>
  <page>
    <title>Tresor</title><ns>0</ns><id>69</id>
    <revision>
      <id>1069</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Das [[Schloss (Technik)|Schloss]] eines Tresors öffnet sich nur mit Schlüssel und Zahlencode.

Vier Riegel sichern die Tür, sobald das [[Schloss (Technik)|Schloss]] verschlossen ist.</text>
    </revision>
  </page>
  <page>
    <title>Klage</title><ns>0</ns><id>70</id>
    <revision>
      <id>1070</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Kläger reicht die Klage beim [[Gericht (Justiz)|Gericht]] ein, das sie dem Beklagten zustellt.

Ist die Klage unbegründet, weist das [[Gericht (Justiz)|Gericht]] sie durch Urteil ab.</text>
    </revision>
  </page>
  <page>
    <title>Berufung</title><ns>0</ns><id>71</id>
    <revision>
      <id>1071</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">In der Berufung prüft das höhere [[Gericht (Justiz)|Gericht]] das Urteil der ersten Instanz.

Das [[Gericht (Justiz)|Gericht]] lässt die Revision zu, wenn die Sache grundsätzliche Bedeutung hat.</text>
    </revision>
  </page>
  <page>
    <title>Zeuge</title><ns>0</ns><id>72</id>
    <revision>
      <id>1072</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Das [[Gericht (Justiz)|Gericht]] vernimmt den Zeugen in der Verhandlung und würdigt seine Aussage.

Nach der Beweisaufnahme muss das [[Gericht (Justiz)|Gericht]] von der Behauptung einer Partei überzeugt sein.</text>
    </revision>
  </page>
  <page>
    <title>Sachverständiger</title><ns>0</ns><id>73</id>
    <revision>
      <id>1073</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Fehlt dem [[Gericht (Justiz)|Gericht]] die Sachkunde, so holt es ein Gutachten ein.

Das [[Gericht (Justiz)|Gericht]] folgt dem Sachverständigen nur nach eigener Prüfung und begründet seine Entscheidung.</text>
    </revision>
  </page>
  <page>
    <title>Prozesskosten</title><ns>0</ns><id>74</id>
    <revision>
      <id>1074</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Das [[Gericht (Justiz)|Gericht]] entscheidet im Urteil auch über die Kosten des Verfahrens.

Auf Antrag bewilligt das [[Gericht (Justiz)|Gericht]] einer Partei durch Beschluss Prozesskostenhilfe.</text>
    </revision>
  </page>
  <page>
    <title>Richter</title><ns>0</ns><id>75</id>
    <revision>
      <id>1075</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Am [[Gericht (Justiz)|Gericht]] entscheiden unabhängige Richter, die nur dem Gesetz unterworfen sind.

Vor [[Gericht (Justiz)|Gericht]] hat jede Partei Anspruch auf rechtliches Gehör.</text>
    </revision>
  </page>
  <page>
    <title>Speisekarte</title><ns>0</ns><id>76</id>
    <revision>
      <id>1076</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Die Speisekarte des Restaurants nennt zu jedem [[Gericht (Speise)|Gericht]] den Preis und die Zutaten.

Enthält ein [[Gericht (Speise)|Gericht]] Nüsse, muss der Wirt den Gast darauf hinweisen.</text>
    </revision>
  </page>
  <page>
    <title>Eintopf</title><ns>0</ns><id>77</id>
    <revision>
      <id>1077</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Eintopf ist ein einfaches [[Gericht (Speise)|Gericht]] aus Gemüse, Kartoffeln und Fleisch.

Das [[Gericht (Speise)|Gericht]] wird lange gekocht und heiß mit Brot serviert.</text>
    </revision>
  </page>
  <page>
    <title>Koch</title><ns>0</ns><id>78</id>
    <revision>
      <id>1078</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Koch würzt das [[Gericht (Speise)|Gericht]] mit Salz und Kräutern und richtet es auf dem Teller an.

In der Küche wird jedes [[Gericht (Speise)|Gericht]] frisch nach Rezept zubereitet.</text>
    </revision>
  </page>
  <page>
    <title>Kantine</title><ns>0</ns><id>79</id>
    <revision>
      <id>1079</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Mittags bietet die Kantine ein vegetarisches [[Gericht (Speise)|Gericht]] mit Salat an.

Wem das warme [[Gericht (Speise)|Gericht]] nicht schmeckt, der isst eine Suppe.</text>
    </revision>
  </page>
  <page>
    <title>Musterländer Küche</title><ns>0</ns><id>80</id>
    <revision>
      <id>1080</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Das bekannteste [[Gericht (Speise)|Gericht]] der Gegend sind Klöße mit Soße und Braten.

Zu diesem [[Gericht (Speise)|Gericht]] serviert das Gasthaus seinen Gästen dunkles Bier.</text>
    </revision>
  </page>
  <page>
    <title>Kellner</title><ns>0</ns><id>81</id>
    <revision>
      <id>1081</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Kellner bringt dem Gast das bestellte [[Gericht (Speise)|Gericht]] an den Tisch.

Ein kaltes oder verdorbenes [[Gericht (Speise)|Gericht]] darf der Gast in die Küche zurückgehen lassen.</text>
    </revision>
  </page>
  <page>
    <title>Nadelwald</title><ns>0</ns><id>82</id>
    <revision>
      <id>1082</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Auf sandigem Boden wächst die [[Kiefern|Kiefer]] besser als jeder andere Baum im Wald.

Eine alte [[Kiefern|Kiefer]] wird dreißig Meter hoch und trägt ihre Krone auf einem kahlen Stamm.</text>
    </revision>
  </page>
  <page>
    <title>Bauholz</title><ns>0</ns><id>83</id>
    <revision>
      <id>1083</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Das Holz der [[Kiefern|Kiefer]] ist weich und reich an Harz.

Der Förster lässt die [[Kiefern|Kiefer]] im Winter fällen und den Stamm ins Sägewerk bringen.</text>
    </revision>
  </page>
  <page>
    <title>Grenzbaum</title><ns>0</ns><id>84</id>
    <revision>
      <id>1084</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Ragen die Äste einer [[Kiefern|Kiefer]] über die Grenze, darf der Nachbar sie abschneiden.

Nadeln und Zapfen einer [[Kiefern|Kiefer]] fallen oft auf das Grundstück nebenan.</text>
    </revision>
  </page>
  <page>
    <title>Sturmschaden</title><ns>0</ns><id>85</id>
    <revision>
      <id>1085</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Sturm warf eine hohe [[Kiefern|Kiefer]] um, deren Wurzeln verfault waren.

Ein Ast der [[Kiefern|Kiefer]] brach aus der Krone und fiel auf das Dach.</text>
    </revision>
  </page>
  <page>
    <title>Baumschutz</title><ns>0</ns><id>86</id>
    <revision>
      <id>1086</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Wer im Garten eine große [[Kiefern|Kiefer]] fällen will, muss einen neuen Baum pflanzen.

Geschützt ist eine [[Kiefern|Kiefer]], deren Stamm mehr als einen Meter Umfang hat.</text>
    </revision>
  </page>
  <page>
    <title>Zapfen</title><ns>0</ns><id>87</id>
    <revision>
      <id>1087</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Die Zapfen der [[Kiefern|Kiefer]] reifen zwei Jahre am Baum.

Aus dem Samen keimt eine junge [[Kiefern|Kiefer]] mit weichen, grünen Nadeln.</text>
    </revision>
  </page>
  <page>
    <title>Zahnarzt</title><ns>0</ns><id>88</id>
    <revision>
      <id>1088</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Der Zahnarzt röntgt den [[Kiefer (Anatomie)|Kiefer]], bevor er einen Zahn zieht.

Nach der Behandlung kann der [[Kiefer (Anatomie)|Kiefer]] des Patienten anschwellen und schmerzen.</text>
    </revision>
  </page>
  <page>
    <title>Zahnimplantat</title><ns>0</ns><id>89</id>
    <revision>
      <id>1089</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Das Implantat wird in den [[Kiefer (Anatomie)|Kiefer]] geschraubt und wächst im Knochen fest.

Ist der [[Kiefer (Anatomie)|Kiefer]] zu schmal, baut der Chirurg in einer Operation Knochen auf.</text>
    </revision>
  </page>
  <page>
    <title>Knochenbruch</title><ns>0</ns><id>90</id>
    <revision>
      <id>1090</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Bei einem Sturz auf das Kinn kann der [[Kiefer (Anatomie)|Kiefer]] brechen. Der Verletzte verliert oft auch Zähne.

Ein gebrochener [[Kiefer (Anatomie)|Kiefer]] wird im Krankenhaus operiert und heilt in sechs Wochen.</text>
    </revision>
  </page>
  <page>
    <title>Zahnspange</title><ns>0</ns><id>91</id>
    <revision>
      <id>1091</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Eine Spange weitet den [[Kiefer (Anatomie)|Kiefer]] und rückt die Zähne gerade.

Bei Kindern wächst der [[Kiefer (Anatomie)|Kiefer]] noch, was die Behandlung erleichtert.</text>
    </revision>
  </page>
  <page>
    <title>Kauen</title><ns>0</ns><id>92</id>
    <revision>
      <id>1092</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Kräftige Muskeln bewegen den [[Kiefer (Anatomie)|Kiefer]] beim Kauen.

Wer nachts mit den Zähnen knirscht, hat morgens Schmerzen im [[Kiefer (Anatomie)|Kiefer]].</text>
    </revision>
  </page>
  <page>
    <title>Gesichtsverletzung</title><ns>0</ns><id>93</id>
    <revision>
      <id>1093</id><timestamp>2026-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">Ein Schlag ins Gesicht verletzt häufig Nase und [[Kiefer (Anatomie)|Kiefer]].

Der Arzt richtet den [[Kiefer (Anatomie)|Kiefer]] und schient den Bruch mit einer Platte.</text>
    </revision>
  </page>
</mediawiki>
