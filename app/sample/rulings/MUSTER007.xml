<?xml version="1.0" encoding="UTF-8"?>
<!-- INVENTED: written for sensemill's demo. The court, the parties and the case do not exist. -->
<dokument>
   <doknr>MUSTER007</doknr>
   <ecli/>
   <gertyp>OLG</gertyp>
   <gerort>Musterstadt</gerort>
   <spruchkoerper>9. Zivilsenat</spruchkoerper>
   <entsch-datum>20240131</entsch-datum>
   <aktenzeichen>9 U 64/23</aktenzeichen>
   <doktyp>Urteil</doktyp>
   <norm>§ 307 Abs 1 BGB, § 812 Abs 1 BGB, § 488 BGB</norm>
   <vorinstanz/>
   <titelzeile>
      <dl class="RspDL">
         <dt/>
         <dd><p>Entgelt der Bank für ein Darlehen zur Sanierung eines Schlosses (erfundener Fall)</p></dd>
      </dl>
   </titelzeile>
   <leitsatz>
      <dl class="RspDL">
         <dt/>
         <dd><p>Eine Bank darf von ihrem Kunden neben den Zinsen kein Entgelt dafür verlangen, dass sie die Sicherheit für das Darlehen prüft.</p></dd>
      </dl>
   </leitsatz>
   <tenor>
      <dl class="RspDL">
         <dt/>
         <dd><p>Die Beklagte wird verurteilt, an den Kläger 4.800 Euro zu zahlen.</p></dd>
      </dl>
   </tenor>
   <tatbestand>
      <dl class="RspDL">
         <dt><a name="rd_1">1</a></dt>
         <dd><p>Der Kläger ist Eigentümer eines barocken Baus, der unter Denkmalschutz steht. Er wollte Dach und Fassade am Schloss restaurieren und den Park für Besucher öffnen.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_2">2</a></dt>
         <dd><p>Die Bank gewährte ihm dafür einen Kredit und belastete sein Konto mit einem Entgelt für die Prüfung der Grundschuld.</p></dd>
      </dl>
   </tatbestand>
   <entscheidungsgruende>
      <dl class="RspDL">
         <dt><a name="rd_3">3</a></dt>
         <dd><p>Der Kläger kann das Geld nach § 812 Abs. 1 Satz 1 BGB zurückfordern.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_4">4</a></dt>
         <dd><p>Nach § 488 Abs. 1 BGB sind die Zinsen der Preis des Darlehens. Die Sicherheit prüft die Bank im eigenen Interesse. Eine Klausel, die eigene Aufgaben auf den Kunden abwälzt, hält § 307 Abs. 1 BGB nicht stand (vgl. OLG Musterstadt, Urteil vom 26. April 2023 - 3 U 9/23, Rn. 3).</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_5">5</a></dt>
         <dd><p>Dass der Kläger zunächst gezahlt hat, macht sein Verlangen nicht treuwidrig (§ 242 BGB).</p></dd>
      </dl>
   </entscheidungsgruende>
   <language>deutsch</language>
</dokument>
