from enfilade.guide.core import Core


class Visiting(Core):
    pass
