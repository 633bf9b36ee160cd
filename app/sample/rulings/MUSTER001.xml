<?xml version="1.0" encoding="UTF-8"?>
<!-- INVENTED: written for sensemill's demo. The court, the parties and the case do not exist. -->
<dokument>
   <doknr>MUSTER001</doknr>
   <ecli/>
   <gertyp>OLG</gertyp>
   <gerort>Musterstadt</gerort>
   <spruchkoerper>3. Zivilsenat</spruchkoerper>
   <entsch-datum>20190314</entsch-datum>
   <aktenzeichen>3 U 41/18</aktenzeichen>
   <doktyp>Urteil</doktyp>
   <norm>§ 280 Abs 1 BGB, § 253 Abs 2 BGB, § 1 Abs 1 HaftPflG</norm>
   <vorinstanz/>
   <titelzeile>
      <dl class="RspDL">
         <dt/>
         <dd><p>Haftung der Bahn für einen Sturz auf dem vereisten Bahnsteig (erfundener Fall)</p></dd>
      </dl>
   </titelzeile>
   <leitsatz>
      <dl class="RspDL">
         <dt/>
         <dd><p>Die Bahn schuldet dem Fahrgast, der eine Fahrkarte gelöst hat, einen sicheren Weg über den Bahnsteig zum Zug.</p></dd>
      </dl>
   </leitsatz>
   <tenor>
      <dl class="RspDL">
         <dt/>
         <dd><p>Die Beklagte wird verurteilt, an die Klägerin 6.000 Euro zu zahlen. Sie trägt die Kosten des Rechtsstreits.</p></dd>
      </dl>
   </tenor>
   <tatbestand>
      <dl class="RspDL">
         <dt><a name="rd_1">1</a></dt>
         <dd><p>Die Klägerin wollte im Januar mit der Bahn nach Beispielheim fahren. Auf dem Weg zum Zug stürzte sie auf dem vereisten Bahnsteig.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_2">2</a></dt>
         <dd><p>Bei dem Sturz auf das Kinn brach ihr Kiefer; sie verlor zwei Zähne und wurde im Krankenhaus operiert. Sie verlangt ein Schmerzensgeld.</p></dd>
      </dl>
   </tatbestand>
   <entscheidungsgruende>
      <dl class="RspDL">
         <dt><a name="rd_3">3</a></dt>
         <dd><p>Die Klage ist aus § 280 Abs. 1 BGB in Verbindung mit § 253 Abs. 2 BGB begründet.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_4">4</a></dt>
         <dd><p>Wer Fahrgäste mit der Bahn befördert, muss den Bahnsteig von Schnee und Eis räumen. Dass der Bahnhof einem anderen Unternehmen gehört, entlastet die Beklagte nicht (§ 278 BGB).</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_5">5</a></dt>
         <dd><p>Nach der Aussage des Zeugen ist das Gericht überzeugt, dass am Morgen nicht gestreut war. Ob die Beklagte auch nach § 1 Abs. 1 HaftPflG haftet, kann offenbleiben.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_6">6</a></dt>
         <dd><p>Die Entscheidung über die Kosten folgt aus § 91 Abs. 1 ZPO.</p></dd>
      </dl>
   </entscheidungsgruende>
   <language>deutsch</language>
</dokument>
