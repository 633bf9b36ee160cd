<?xml version="1.0" encoding="UTF-8"?>
<!-- INVENTED: written for sensemill's demo. The court, the parties and the case do not exist. -->
<dokument>
   <doknr>MUSTER005</doknr>
   <ecli/>
   <gertyp>VG</gertyp>
   <gerort>Beispielheim</gerort>
   <spruchkoerper>1. Kammer</spruchkoerper>
   <entsch-datum>20221107</entsch-datum>
   <aktenzeichen>1 K 530/22</aktenzeichen>
   <doktyp>Urteil</doktyp>
   <norm>§ 49 Abs 2 VwVfG, § 114 VwGO</norm>
   <vorinstanz/>
   <titelzeile>
      <dl class="RspDL">
         <dt/>
         <dd><p>Widerruf der Zulassung für einen Satelliten, der seine Bahn verlassen hat (erfundener Fall)</p></dd>
      </dl>
   </titelzeile>
   <leitsatz>
      <dl class="RspDL">
         <dt/>
         <dd><p>Verlässt ein Satellit die ihm zugeteilte Bahn um die Erde, so darf die Zulassung seiner Frequenzen widerrufen werden.</p></dd>
      </dl>
   </leitsatz>
   <tenor>
      <dl class="RspDL">
         <dt/>
         <dd><p>Die Klage wird abgewiesen. Die Klägerin trägt die Kosten des Verfahrens.</p></dd>
      </dl>
   </tenor>
   <tatbestand>
      <dl class="RspDL">
         <dt><a name="rd_1">1</a></dt>
         <dd><p>Die Klägerin betreibt einen Satelliten auf der geostationären Bahn über dem Äquator. Eine Regelung im Bescheid verpflichtet sie, seine Position zu halten.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_2">2</a></dt>
         <dd><p>Seit ein Triebwerk ausfiel, weicht der Satellit von seiner Bahn ab und stört andere Satelliten. Die Behörde widerrief die Zulassung.</p></dd>
      </dl>
   </tatbestand>
   <entscheidungsgruende>
      <dl class="RspDL">
         <dt><a name="rd_3">3</a></dt>
         <dd><p>Der Widerruf beruht auf § 49 Abs. 2 Satz 1 Nr. 2 VwVfG. Die Klägerin hat eine Auflage nicht erfüllt.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_4">4</a></dt>
         <dd><p>Der Satellit kann die geplante Bahn und Höhe nicht mehr erreichen; es droht eine Kollision im All. Anders als im Urteil des OVG Musterland vom 22. Juni 2020 - 5 A 112/19 - dient die Regelung hier der Sicherheit.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_5">5</a></dt>
         <dd><p>Das Ermessen der Behörde prüft das Gericht nur in den Grenzen des § 114 VwGO. Fehler sind nicht erkennbar.</p></dd>
      </dl>
   </entscheidungsgruende>
   <language>deutsch</language>
</dokument>
